/* Takes the place of the rest of this folder in a build without libdw. */
#include "binary/binary.h"

struct binary *binary_open(const char *path, struct error *error)
{
    fail_for(error, path,
             "this profdb was built without libdw, which --binary needs: install libdw-dev (or "
             "elfutils-devel) and build profdb again");
    return NULL;
}

struct binary *binary_open_for_names(const char *path, struct error *error)
{
    return binary_open(path, error);
}

/* There is never a binary to call these with. */

void binary_close(struct binary *binary)
{
    (void)binary;
}

const char *binary_build_id(const struct binary *binary)
{
    (void)binary;
    abort();
}

const struct code_extent *binary_find_symbol(struct binary *binary, struct text name)
{
    (void)binary, (void)name;
    abort();
}

const char *binary_name_at(const struct binary *binary, uint64_t offset)
{
    (void)binary, (void)offset;
    abort();
}

uint32_t *binary_find_lines(struct binary *binary, struct addresses addresses,
                            struct profile *profile, struct error *error)
{
    (void)binary, (void)addresses, (void)profile, (void)error;
    abort();
}

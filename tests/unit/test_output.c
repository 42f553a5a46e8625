#include "base/output.h"

#include "unit.h"

#include <glob.h>
#include <sys/stat.h>
#include <unistd.h>

static void write_output(const char *path, bool commit)
{
    AUTO(output) output = {0};
    struct error error;
    assert_true(output_open(&output, path, &error));
    fputs("new", output.stream);
    fflush(output.stream);
    assert_true(!commit || output_commit(&output, &error));
}

TEST(output_replaces_a_file_only_on_commit_and_keeps_its_mode)
{
    write_file("out", BYTES("older"));
    chmod("out", 0640);
    write_output("out", false);
    assert_file_holds("out", BYTES("older"));
    write_output("out", true);
    assert_file_holds("out", BYTES("new"));
    struct stat status;
    assert_int_equal(stat("out", &status), 0);
    assert_int_equal(status.st_mode & 0777, 0640);
    assert_int_equal(glob(".out*", 0, NULL, &(glob_t){0}), GLOB_NOMATCH);
}

TEST(output_writes_through_a_link_to_nothing)
{
    assert_false(mkdir("folder", 0777) || symlink("target", "folder/link"));
    write_output("folder/link", true);
    assert_file_holds("folder/target", BYTES("new"));
}

TEST(output_takes_the_longest_name)
{
    AUTO(buffer) name = {0};
    buffer_printf(&name, "%0255d", 0);
    write_output(buffer_string(&name), true);
    assert_file_holds(name.data, BYTES("new"));
}

TEST(output_names_the_file_that_it_cannot_write)
{
    AUTO(output) output = {0};
    struct error error;
    assert_false(output_open(&output, "missing/out", &error));
    assert_string_equal(error.path, "missing/out");
    output_free(&output);
    assert_true(output_open(&output, "out", &error));
    assert_int_equal(mkdir("out", 0777), 0);
    assert_false(output_commit(&output, &error));
    assert_string_equal(error.path, "out");
}

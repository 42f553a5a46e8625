/*
 * What a program's ELF file says about its code: where its symbols are, and which line of source
 * each address came from. In a build without libdw, no binary can be opened.
 */
#pragma once

#include "profile/profile.h"

struct binary;

/* Also finds its debug information, if that is in another file. Only local files are read. */
struct binary *binary_open(const char *path, struct error *error);
/* The same for binary_name_at, which needs no debug information. */
struct binary *binary_open_for_names(const char *path, struct error *error);
void binary_close(struct binary *binary);

/* In hex, or NULL if it has none. */
const char *binary_build_id(const struct binary *binary);

struct code_extent {
    uint64_t address, size; /* a size of 0 is unknown */
};

/* By BOLT's name for it, which for a local symbol is name/N or name/file/N. NULL if there is none.
 */
const struct code_extent *binary_find_symbol(struct binary *binary, struct text name);

/* The symbol of the function that lies so far into its first segment, or NULL. */
const char *binary_name_at(const struct binary *binary, uint64_t offset);

/* In ascending order. */
struct addresses {
    const uint64_t *items;
    size_t count;
};

/* For each address, a span of the profile with its innermost line, or 0. The caller frees them. */
uint32_t *binary_find_lines(struct binary *binary, struct addresses addresses,
                            struct profile *profile, struct error *error);

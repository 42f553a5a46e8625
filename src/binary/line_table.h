/*
 * Looking addresses up in one unit's line table, of DWARF 2 to 5.
 *
 * libdw can do this too, but it keeps and sorts every row, on one thread, and mixes the rows of
 * code that the linker dropped with those of the code that has the same addresses. This keeps no
 * row.
 */
#pragma once

#include "base/buffer.h"
#include "binary/binary.h"

/* What all units share. */
struct line_search {
    struct text lines, line_strings, strings; /* .debug_line, .debug_line_str and .debug_str */
    uint64_t first_code; /* rows below this address are of code that was dropped */
    struct addresses addresses;
};

/* A file or a directory. */
struct path_entry {
    struct text name;
    uint64_t directory;
};

struct path_entries {
    VECTOR(struct path_entry) list;
};

struct line_match {
    uint32_t address; /* its position among those that are searched for */
    uint32_t file, line;
};

/* It can be read into again and again. */
struct line_table {
    struct path_entries directories, files;
    VECTOR(struct line_match) matches;
};

/* `directory` is the one that the unit was compiled in. False if the table is damaged. */
bool line_table_read(struct line_table *table, const struct line_search *search, uint64_t offset,
                     struct text directory);
/* Replaces what `path` held. */
void line_table_path(const struct line_table *table, uint32_t file, struct buffer *path);
void line_table_free(struct line_table *table);

/* The position of the first that is at or above `address`, or their count. */
size_t addresses_from(struct addresses addresses, uint64_t address);

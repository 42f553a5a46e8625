/* Lists of input files. A list owns its paths. */
#pragma once

#include "base/table.h"
#include "base/text.h"

struct left_out {
    const char *path;
    const char *twin; /* the input that it repeats; NULL if it is left out for being hidden */
};

struct files {
    VECTOR(const char *) paths;
    VECTOR(struct left_out) left_out;
    size_t total_size;     /* of those that have one: a pipe has not */
    const char *warehouse; /* optional: in a directory, it and its journals are passed over */
    bool takes_hidden;     /* whether names in a directory that start with a dot count too */
    bool takes_repeats;    /* whether a file outside directories counts as often as it is named */
    TABLE(struct listed_file) listed;
    TABLE(struct listed_home) homes;
    struct arena arena;
};

/*
 * Adds a file, a pipe or "-", or all files under a directory, in name order. A file is listed
 * once, however many names lead to it, and a compressed copy beside it is the same file.
 */
bool files_add(struct files *files, const char *path, struct error *error);
void files_free(struct files *files);

/* The path without the endings that compression has given it, such as ".gz". */
struct text without_packing(const char *path);
/* The same in full, so that a file has one home however it is named or packed. */
const char *home_of(struct arena *arena, const char *path);

/* Whether both paths lead to one file that exists. */
bool is_same_file(const char *path, const char *other);

bool is_regular_file(const char *path);
/* Goes by its header. The file must not be open in SQLite, which would lose its locks. */
bool is_warehouse(const char *path);
/* The path without the ending of an SQLite journal, if it has one. The caller frees it. */
char *database_path_of(const char *path);

/* Like `mkdir -p`. */
bool make_directories(const char *path, struct error *error);

/*
 * Which file under a directory each path of a profile stands for.
 *
 * A profile has the paths of the machine that built it, so ever shorter ends of a path are tried.
 * A name alone is weak evidence, since a library may have a util.c too: it does not count where the
 * other paths show that the program was built somewhere else.
 */
#pragma once

#include "base/rows.h"
#include "base/table.h"

struct source_match {
    uint64_t key;     /* the first of its rows of queries/heat.sql */
    char *path;       /* on this machine */
    struct text root; /* the start of the recorded path, for which the directory stands */
    size_t matched;   /* the size of the rest */
    size_t votes;     /* how many matches have that root */
    bool is_name_alone, is_of_library, is_of_system;
};

/* It borrows the rows. */
struct source_tree {
    const struct rows *heat;
    TABLE(struct source_match) matches;
};

bool source_check_directory(const char *directory, struct error *error);

/* The end of the rows that are about the same file as row `first`. */
size_t heat_end_of_file(const struct rows *heat, size_t first);

struct source_tree source_tree_new(const char *directory, const struct rows *heat);
void source_tree_free(struct source_tree *tree);

/* The file of the rows that start at `first`, which is always under the directory. If there is
 * none, returns NULL and sets `why`. */
const char *source_tree_find(const struct source_tree *tree, size_t first, const char **why);

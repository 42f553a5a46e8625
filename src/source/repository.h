/*
 * What a git repository knows of two builds: their files, and the commits between them.
 *
 * git is started without a shell. It gets a build's name once, after --end-of-options, and from
 * then on only the hash that it answered with.
 */
#pragma once

#include "base/buffer.h"
#include "base/context.h"
#include "base/process.h"
#include "base/rows.h"
#include "base/table.h"

struct repository {
    struct context *context;
    const char *directory; /* the top of its work tree; NULL if git cannot be run */
    bool is_shallow;
    TABLE(struct revision) revisions;
    TABLE(struct commit_range) ranges;
    const char *listed;  /* the commit that `paths` are of */
    struct buffer paths; /* as ls-tree lists them, each with a NUL after it */
};

/* The commits that lead from one build to another. */
struct commit_range {
    struct commit_range_key {
        uint32_t base, new;
    } key;
    const char *base, *new; /* hashes; NULL if the repository cannot tell */
};

struct line_range {
    const char *path;
    int64_t first, last; /* both 0 for the whole file */
};

/* Fails if the directory is in no repository. A missing git is only warned of. */
bool repository_open(struct repository *repository, struct context *context, const char *directory);
void repository_free(struct repository *repository);

/* Runs git in it. A NULL ends the arguments. */
enum process_outcome repository_run(struct repository *repository, const char *const *arguments,
                                    struct buffer *output);
/* The first line of what that prints, or NULL if it fails. It lasts with the context. */
const char *repository_line(struct repository *repository, const char *const *arguments);

/* Warns, once, of whatever keeps the repository from telling. */
struct commit_range repository_range(struct repository *repository, const char *base_build,
                                     const char *new_build);
/* The file of that commit which a profile's path stands for, or NULL. For a file of a submodule it
 * is the submodule, with a slash after it. It lasts with the context. */
const char *repository_find(struct repository *repository, const char *commit,
                            const char *recorded);
bool repository_read(struct repository *repository, const char *commit, const char *path,
                     struct buffer *content);
/* Sets `commits` to the commit and subject of each that touched any of the places, newest first.
 * They are all lines, as the range's end has them, or all files. */
bool repository_log(struct repository *repository, struct commit_range range,
                    const struct line_range *places, size_t count, struct rows *commits);

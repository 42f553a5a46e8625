/*
 * What a front hands to the library with each piece of work: which warehouse is meant, where notes
 * go, and room for the error. The arena holds strings that must last as long as the work's result.
 */
#pragma once

#include "base/memory.h"

struct context {
    const char *warehouse;  /* its path */
    const char *series;     /* for runs that are named without one; may be NULL */
    bool reads_files;       /* whether a file may be given in place of a run */
    bool reads_directories; /* whether a request may name a source folder or a repository */
    int64_t patience;       /* how many seconds to wait for a locked warehouse */

    const char *usual_series; /* what `series` was before the request could name one */

    /* Both are optional, and are called by one thread at a time. A total of 0 is unknown. */
    void (*on_note)(struct context *context, const char *line);
    void (*on_progress)(struct context *context, size_t bytes, size_t total);

    VECTOR(const char *) inputs; /* the files that were given in place of runs */
    struct arena arena;
    struct error error;
};

/* Tells the user something that is not part of the result. */
PRINTF_LIKE(2, 3) void note(struct context *context, const char *format, ...);
/* Keeps a result from replacing this file, which may be "-". The path is copied. */
void context_add_input(struct context *context, const char *path);
/* Fails if `path`, which may be NULL, is a warehouse, the journal of one, or an input so far. */
bool context_check_output(struct context *context, const char *path);
void context_free(struct context *context);

/* The series that the request itself names, or NULL. */
static inline const char *context_named_series(const struct context *context)
{
    return context->series == context->usual_series ? NULL : context->series;
}

/* "s", unless the count is 1. */
static inline const char *plural(size_t count)
{
    return count == 1 ? "" : "s";
}

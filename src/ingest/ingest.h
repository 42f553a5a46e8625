/* From inputs to stored runs, in one transaction that is safe to retry. */
#pragma once

#include "base/context.h"
#include "base/options.h"

/* The runs join the context's series. The strings are the front's. */
struct ingest_request {
    const struct words *paths;
    bool each;             /* one run of each path, and not one of them all */
    bool is_named_by_time; /* its paths say nothing of it */
    const char *name, *build, *time;
    struct words tags, binaries, values;
    double work;        /* above 0 if it is given */
    const char *format; /* NULL to tell it from each input's content */
    int kind;           /* an enum metric_kind, or NOT_GIVEN */
    int policy;         /* an enum conflict_policy */
    bool replace, append, keep_source, skip_bad, allow_empty, archived;
};

static inline void ingest_request_free(struct ingest_request *request)
{
    words_free(&request->tags);
    words_free(&request->values);
    words_free(&request->binaries);
}

/* All but --each. Their targets lie in the request. */
void ingest_add_options(struct ingest_request *request, struct options *options);
/* Fails for wrong usage. `ingest` starts with it. */
bool ingest_check(struct context *context, const struct ingest_request *request);
/* Notes what became of each run. */
bool ingest(struct context *context, const struct ingest_request *request);

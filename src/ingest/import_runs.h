/* From another warehouse's runs to stored ones, in one transaction that is safe to repeat. */
#pragma once

#include "base/context.h"

/* The strings are the front's. */
struct import_request {
    const char *path;   /* may be "-" */
    const char *runs;   /* NULL for all */
    const char *prefix; /* goes before the name of each series; may be NULL */
    bool replace;
};

/* Notes how many runs came. */
bool import_runs(struct context *context, const struct import_request *request);

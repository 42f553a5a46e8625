/* Adding BOLT's or LLVM's profiles up with no warehouse. For BOLT's, the notes are merge-fdata's,
 * word for word. */
#pragma once

#include "base/context.h"
#include "base/options.h"

enum merge_listing { LIST_NONE, LIST_BY_ENTRIES, LIST_BY_BRANCHES };

struct merge_request {
    const struct words *inputs;   /* each may be a list with commas */
    const struct words *weighted; /* more of them, each as WEIGHT,FILE */
    const char *output;           /* NULL for standard output */
    int listing;                  /* an enum merge_listing */
    int policy;                   /* an enum conflict_policy */
    bool takes_hidden;            /* read a directory's hidden files too */
    bool quiet;                   /* write no YAML */
    bool as_text;                 /* even if the output is named .profdata */
};

bool merge(struct context *context, const struct merge_request *request);

/* Writing the sum of some runs as a profile, or giving back the files that they were read from. */
#pragma once

#include "base/context.h"
#include "query/request.h"

struct export_request {
    const char *format; /* NULL for the runs' own */
    const char *output; /* NULL for standard output */
    double half_life;   /* in days; 0 for none */
    int policy;         /* an enum conflict_policy */
    bool force;         /* add offsets although their builds differ */
};

bool export_runs(struct context *context, const struct request *request,
                 const struct export_request *export);

/* Running a user's own SQL on the warehouse. */
#pragma once

#include "base/context.h"
#include "base/options.h"
#include "base/rows.h"

struct script_request {
    const char *sql, *file;  /* one of the two */
    struct words parameters; /* each KEY=VALUE */
    bool write;
    bool only_selects; /* for SQL from others: it can reach nothing but the warehouse's rows */
};

static inline void script_request_free(struct script_request *request)
{
    words_free(&request->parameters);
}

/* The sink gets each statement's result in turn. */
bool script_run(struct context *context, const struct script_request *request,
                struct row_sink sink);

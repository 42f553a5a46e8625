/* The HTML report: one file that needs no server and no network. */
#pragma once

#include "base/buffer.h"
#include "compare/compare.h"

struct report_request {
    struct compared_runs runs, base; /* base.runs may be NULL */
    struct compare_options options;  /* its metric is the one shown first */
    const char *source_directory;    /* may be NULL */
};

bool report_write(struct store *store, const struct report_request *request, struct buffer *page,
                  struct error *error);

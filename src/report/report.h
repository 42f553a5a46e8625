/* The HTML report: one file that needs no server and no network. */
#pragma once

#include "base/context.h"
#include "query/request.h"

/* "-" is standard output. */
bool report_write(struct context *context, const struct request *request, const char *path);

/*
 * The page: drawn from named parts of JSON, which a report holds in one file and a server gives on
 * request.
 */
#pragma once

#include "base/buffer.h"
#include "base/context.h"
#include "query/request.h"

/* All the flags that a view takes. Its runs, base, series and function are the front's to add. */
void report_add_options(struct request *request, struct options *options);

/* The HTML. With NULL it holds no part, and asks its server for each. */
void report_add_page(struct buffer *page, const char *embedded_json);

/* One part, as a JSON object. The context must be a notebook's. Of a suite, it is about the
 * context's series. A part about one function takes that as ID:NAME, where the id only chooses
 * among those of that name. Given the `baseline` of the same view's comparison, a part need not
 * compare the sides again. */
bool report_add_part(struct context *context, const struct request *request, const char *name,
                     const char *baseline, struct buffer *json);

/* One file that needs no server and no network. "-" is standard output. */
bool report_write(struct context *context, const struct request *request, const char *path);

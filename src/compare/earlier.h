/* The earlier runs of a series, from which a comparison learns its noise. */
#pragma once

#include "compare/compare.h"
#include "query/query.h"

bool find_earlier(struct query *query, const struct runs *base, const struct runs *new,
                  struct runs *earlier);
bool compare_with_earlier(struct query *query, const struct runs *base, const struct runs *new,
                          const struct compare_options *options, struct comparison *comparison);

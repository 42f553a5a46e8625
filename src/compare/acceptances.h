/* Which of the acceptances in the warehouse bear on a comparison. */
#pragma once

#include "compare/accepted.h"
#include "query/query.h"

/* Those that a rise in `comparison` may fall under, each with what has risen further since. */
bool acceptances_find(struct acceptances *found, struct query *query, const struct runs *base,
                      const struct runs *new, const struct compare_options *options,
                      const struct comparison *comparison);

/* A lasting rise is accepted if its function or cause was, in a run that still had that rise. */
bool acceptances_mark_changes(struct query *query, const struct runs *runs,
                              const struct compare_options *options, struct judged_list *changes);

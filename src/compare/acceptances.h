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

/* Those of the runs' series, as rows for acceptances_take. */
bool acceptances_read(struct query *query, const struct runs *runs, struct rows *stored);
/* The acceptance that starts at `row`, with the runs that it was made in. Moves past it. */
bool acceptances_take(struct query *query, const struct rows *stored, size_t *row,
                      struct acceptance *acceptance, struct runs *runs);
/* A base that has the accepted cost already leaves nothing to accept. */
bool acceptance_applies(const struct runs *accepted, const struct runs *base,
                        const struct runs *new);

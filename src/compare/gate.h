/* What diff and changes share: the rules of a comparison, and when it fails a gate. */
#pragma once

#include "compare/compare.h"
#include "query/query.h"

struct compare_options gate_rules(struct query *query);
/* Whether the request's gate fails at this verdict. A gate on the net only asks whether the whole
 * `is_slower`. */
bool gate_fails(const struct query *query, unsigned verdict, bool is_slower);
/* Sets whether the total, or that of the scope, grew by more than --max-total. If so, the summary
 * then says `regressed`: its headline must not say that all is well while the gate fails. */
bool gate_check_total(struct query *query, struct summary *summary, bool *fails);

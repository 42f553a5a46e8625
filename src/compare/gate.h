/* What diff and changes share: the rules of a comparison, and when it fails a gate. */
#pragma once

#include "compare/compare.h"
#include "query/query.h"

struct compare_options gate_rules(struct query *query);
/* Whether the request's gate fails, if that is the worst verdict of any function or the spread. */
bool gate_fails(const struct query *query, enum verdict worst, const struct net *net);
/* Sets whether the total, or that of the scope, grew by more than --max-total. If so, the summary
 * then says `regressed`: its headline must not say that all is well while the gate fails. */
bool gate_check_total(struct query *query, struct summary *summary, bool *fails);

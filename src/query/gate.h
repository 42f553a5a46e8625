/* What diff and changes share: the rules of a comparison, and when it fails a gate. */
#pragma once

#include "compare/compare.h"
#include "query/query.h"

/* By enum gate, and then NULL. */
extern const char *const gate_names[];

struct compare_options gate_rules(const struct query *query);
/* Whether any of these rows has a verdict at which the request's gate fails. A gate on the net only
 * asks whether the whole `is_slower`. */
bool gate_fails(const struct query *query, const struct rows *judged, bool is_slower);

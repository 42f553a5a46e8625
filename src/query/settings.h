/* The defaults that a series keeps in the warehouse. A flag wins over a setting. */
#pragma once

#include "query/query.h"

/* Adds the options that a setting can stand for. Their targets lie in the request. */
void settings_add_options(struct request *request, struct options *options);
/* Like option_set, but a flag is true or false. */
bool setting_set(const struct option_spec *option, const char *value, struct error *error);

/* The series whose settings hold for the query. NULL if there is none, or more than one. */
const char *settings_series(const struct query *query);
/* Puts into a new request those settings of a series that no flag of the query overrides. */
bool settings_read(struct query *query, const char *series, enum purpose purpose,
                   struct request *found);

/* From here on, the query's request also holds the settings of the series that its runs are of. */
bool query_apply_settings(struct query *query, enum purpose purpose);
/* The same for the settings that shape a suite's one answer. Its series must agree on them. */
bool query_apply_suite_settings(struct query *whole, enum purpose purpose);

/* The defaults that a series keeps in the warehouse. A flag wins over a setting. */
#pragma once

#include "query/query.h"

/* Adds the options that a setting can stand for. Their targets lie in the request. */
void settings_add_options(struct request *request, struct options *options);

/* From here on, the query's request also holds the settings of the series that its runs are of. */
bool query_apply_settings(struct query *query);

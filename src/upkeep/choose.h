/* Choosing the runs to delete, archive or restore: by name, or by age. */
#pragma once

#include "store/run.h"
#include "upkeep/upkeep.h"

/* Each selection is RUNS, and must match some. */
bool choose_named(struct context *context, struct store *store, const struct words *selections,
                  struct runs *runs);

/* Fails as wrong usage of `command` if the request sets no limit. */
bool check_has_limit(const struct prune_request *request, const char *command, struct error *error);

/* The runs that no limit spares, as queries/expired.sql lists them. */
bool choose_expired(struct context *context, struct store *store,
                    const struct prune_request *request, bool to_archive, struct rows *expired);

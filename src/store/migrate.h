/* Telling a warehouse from other files, and bringing an older one up to date. */
#pragma once

#include "store/store.h"

struct schema {
    const char *const *migrations; /* the first makes version 1; NULL ends them */
    const char *views;
};

/* The one that this program was built with. */
extern const struct schema current_schema;

int schema_version(const struct schema *schema);

/* 0 for a database with nothing in it. Fails for any other that is not a warehouse, and for one
 * that is newer than the schema. */
bool migrate_find_version(struct store *store, const struct schema *schema, int *version,
                          struct error *error);
/* Applies all migrations after `version`, inside the caller's transaction. */
bool migrate(struct store *store, const struct schema *schema, int version, struct error *error);

/* store_open, for a schema of the caller's choice. */
struct store *store_open_with(const char *path, struct store_options options,
                              const struct schema *schema, struct error *error);

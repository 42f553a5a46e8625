/* Telling a warehouse from other files, and converting one that an older profdb wrote. */
#pragma once

#include "store/store.h"

/* The version that this program writes. */
int schema_version(void);

/* 0 for a database with nothing in it. Fails for any other that is not a warehouse, and for one
 * that is newer than this program. */
bool migrate_find_version(struct store *store, int *version, struct error *error);
/* Runs only the SQL of the migrations from one version to another. */
bool migrate_tables(struct store *store, int from, int to, struct error *error);
/* Begins a writer's transaction, and in it applies the migrations that the file has not had. */
bool migrate(struct store *store, struct error *error);

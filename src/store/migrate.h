/* Telling a warehouse from other files, and using one that an older profdb wrote. */
#pragma once

#include "store/store.h"

/* The version that this program writes. */
int schema_version(void);

/* 0 for a database with nothing in it. Fails for any other that is not a warehouse, and for one
 * that is newer than this program. */
bool migrate_find_version(struct store *store, int *version, struct error *error);
/* Applies all migrations after `version`, inside the caller's transaction. */
bool migrate(struct store *store, int version, struct error *error);
/* Makes a warehouse of that version look like a current one to this connection, without writing. */
bool migrate_in_appearance(struct store *store, int version, struct error *error);

/* Keeping a user's own tables, views, indexes and triggers through a migration. */
#pragma once

#include "store/connection.h"

/*
 * Readies a file of that version for its migrations. Renames each object of the user's whose name
 * today's schema wants, and drops profdb's own views. `afterwards` gets the SQL to run once the new
 * views are made.
 */
bool clashes_avoid(struct store *store, int version, struct buffer *afterwards,
                   struct error *error);

/* profdb's SQL functions, for a connection of its own or of another program. */
#pragma once

#include "store/connection.h"

/* Both return an SQLite result code. */
int add_scalar_functions(sqlite3 *db);
/* `series`, which may be NULL, is for runs that are named without one. It must outlive `db`. */
int add_table_functions(sqlite3 *db, const char *series);

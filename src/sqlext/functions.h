/* profdb's SQL functions, for a connection of its own or of another program. */
#pragma once

#include "store/connection.h"

/* Both return an SQLite result code. */
int add_scalar_functions(sqlite3 *db);
/* `front` gets the notes, and may name a warehouse and a series. It must outlive `db`. */
int add_table_functions(sqlite3 *db, struct context *front);

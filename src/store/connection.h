/* The inside of a store, for the other files of this folder. */
#pragma once

#include "store/store.h"

#include <sqlite3.h>

struct store {
    sqlite3 *db;
    char *path;
    struct store_options options;
    bool said_waiting;
};

/* Reports the connection's last failure, in a user's terms. Returns false. */
bool store_fail(struct store *store, struct error *error);

#define AUTO_STATEMENT __attribute__((cleanup(statement_release))) sqlite3_stmt

static inline void statement_release(sqlite3_stmt **statement)
{
    sqlite3_finalize(*statement);
}

bool statement_prepare(struct store *store, const char *sql, sqlite3_stmt **statement,
                       struct error *error);
/* Text is made valid UTF-8. It must stay as it is until the statement has run. */
void statement_bind(sqlite3_stmt *statement, int position, struct value value);

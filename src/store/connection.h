/*
 * The inside of a store, for the files that call SQLite: those of this folder and of sqlext/.
 *
 * The program is linked with SQLite, and defines SQLITE_CORE. libprofdb.so calls the SQLite of the
 * program that loaded it, because two copies of SQLite in one process break each other's locks.
 */
#pragma once

#include "base/buffer.h"
#include "store/statements.h"
#include "store/store.h"

#include <sqlite3ext.h>

SQLITE_EXTENSION_INIT3

/* Gets the arguments of each call of the aggregate take(). */
struct taker {
    void (*take)(void *context, int count, sqlite3_value **row);
    void *context;
};

/* Tells one state of a warehouse's file and log from another. */
struct stamp {
    int64_t of_file[4], of_log[4];
};

struct stamp stamp_of(const char *path);

struct store {
    sqlite3 *db;
    const char *path;
    struct context *context;
    enum store_access access;
    struct statements statements;
    struct taker taker;
    bool said_waiting;
    bool sees_archives;    /* see archive.h */
    int migrated_from;     /* the version that the open transaction has left behind, or 0 */
    struct buffer renamed; /* what that migration did to the user's own objects, for a note */
    struct copy *copy;     /* what is read in place of an older file: see copy.h */
    int last_failure;      /* SQLite's extended code */
    bool has_no_lock;      /* so the file may change while it is read */
    struct stamp stamp;    /* from before a reader began */
};

/* Gives the store a new connection, with SQLite's `flags`. Without a path, its file is temporary.
 */
bool store_connect(struct store *store, const char *path, int flags, struct error *error);
/* The same for reading its own path. To roll back what a killed writer left changes the file. */
bool store_connect_to_read(struct store *store, bool may_roll_back, struct error *error);

/* Reports the connection's last failure, in a user's terms. Returns false. */
bool store_fail(struct store *store, struct error *error);

/* Fails if what has been read so far may be of two states of the file. */
bool store_check_unchanged(struct store *store, struct error *error);

bool store_take(struct store *store, const char *sql, const struct parameter *parameters,
                struct taker taker, struct error *error);

#define AUTO_STATEMENT __attribute__((cleanup(statement_release))) sqlite3_stmt

static inline void statement_release(sqlite3_stmt **statement)
{
    sqlite3_finalize(*statement);
}

bool statement_prepare(struct store *store, const char *sql, sqlite3_stmt **statement,
                       struct error *error);
/* Text is made valid UTF-8. It must stay as it is until the statement has run. */
void statement_bind(sqlite3_stmt *statement, int position, struct value value);

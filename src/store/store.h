/*
 * A warehouse, open inside one transaction.
 *
 * A reader sees one state of the warehouse from opening until store_finish. A writer holds the lock
 * for as long, and leaves no trace unless it gets that far.
 */
#pragma once

#include "base/context.h"
#include "base/rows.h"

struct store;

enum store_access {
    STORE_READ,          /* needs no write access to the file or its folder */
    STORE_READ_AS_IT_IS, /* the same, but an older file keeps its format: for a backup */
    STORE_WRITE,         /* the warehouse must exist */
    STORE_CREATE,        /* it is made if it does not */
};

/* Opens the context's warehouse, or returns NULL with the context's error. */
struct store *store_open(struct context *context, enum store_access access);
/* A new, empty warehouse that vanishes when it is closed. */
struct store *store_open_temporary(struct context *context);
/* Commits. Each later statement is a transaction of its own. */
bool store_finish(struct store *store, struct error *error);
/* Commits, which lets a waiting writer in, and starts to read again. */
bool store_refresh(struct store *store, struct error *error);
/* Rolls back what was not finished. */
void store_close(struct store *store);

#define AUTO_STORE __attribute__((cleanup(store_release))) struct store

static inline void store_release(struct store **store)
{
    store_close(*store);
}

/* Tunes a reader for a few rows from each of many runs. */
bool store_expect_scattered_reads(struct store *store, struct error *error);

/* Tunes a reader that goes once through much of the file, so that it does not keep what it read. */
bool store_expect_one_pass(struct store *store, struct error *error);

/* A value for a named parameter. Parameters that a statement lacks are ignored, and those that it
 * is not given are NULL. */
struct parameter {
    const char *name; /* without its colon */
    struct value value;
};

#define PARAMETERS(...) ((const struct parameter[]){__VA_ARGS__, {0}})

/* One list, in which those of `first`, which may be NULL, win. The caller frees it. */
struct parameter *parameters_join(const struct parameter *first, const struct parameter *second);

/* Runs every statement in `sql`. `rows`, if given, gets the result of the last that has columns. */
bool store_query(struct store *store, const char *sql, const struct parameter *parameters,
                 struct rows *rows, struct error *error);

/* Runs every statement in `sql`, and passes each result on as it comes. */
bool store_stream(struct store *store, const char *sql, const struct parameter *parameters,
                  struct row_sink sink, struct error *error);
/* The same, but it refuses a statement with a parameter that was not given. */
bool store_stream_strictly(struct store *store, const char *sql, const struct parameter *parameters,
                           struct row_sink sink, struct error *error);

/* Gets the arguments of each call of the aggregate take(): up to four integers or nulls. */
struct row_visitor {
    void (*visit)(void *context, const struct value *row);
    void *context;
};

/* The fastest way to read many rows of numbers. */
bool store_visit(struct store *store, const char *sql, const struct parameter *parameters,
                 struct row_visitor visitor, struct error *error);

/* Writes a consistent, compact copy into `path`, an empty file. Ends the transaction. */
bool store_backup(struct store *store, const char *path, struct error *error);

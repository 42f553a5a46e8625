/*
 * Prepared statements that a connection keeps, since many are run for each run or each function,
 * and take longer to prepare than to run.
 */
#pragma once

#include <stddef.h>
#include <stdint.h>

struct sqlite3;

/* The first statement of a script. */
struct prepared {
    struct sqlite3_stmt *statement; /* NULL if the script has only blanks and comments */
    size_t length;                  /* of its text */
    uint64_t digest;                /* of the script */
};

/* Each script has one place that it can be kept in. A zeroed one is empty. */
struct statements {
    struct prepared kept[128];
};

/* Takes out the script's first statement, or else prepares it. Returns SQLite's status. */
int statements_take(struct statements *statements, struct sqlite3 *db, const char *script,
                    struct prepared *prepared);
/* Ends its run, and keeps or finalizes it. */
void statements_give_back(struct statements *statements, struct prepared prepared);
/* Must come before the connection closes. */
void statements_free(struct statements *statements);

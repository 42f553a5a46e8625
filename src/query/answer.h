/* What an operation gives: named tables of rows, which it owns. Its strings are the context's. */
#pragma once

#include "base/rows.h"

enum { MOST_TABLES = 16 };

struct answer_table {
    const char *name;
    struct rows rows;
    size_t left_out; /* rows past the limit */
};

struct answer {
    const char *metric, *unit;
    const char *runs_name; /* a few words for the runs */
    size_t run_count;
    bool fails_gate;
    bool is_of_suite;
    const char *refusal; /* why a series of the suite is not in the answer, if one is not */
    const char *missing; /* a series of the suite that has no new run, if one has none */
    struct comparison *comparison; /* of diff or changes: what their tables were made from */
    void (*free_comparison)(struct comparison *comparison);
    struct answer_table tables[MOST_TABLES];
    size_t table_count;
};

/* Adds an empty table. */
struct answer_table *answer_add(struct answer *answer, const char *name);
/* To name a table that the answer lacks is a fatal mistake. */
struct answer_table *answer_table(struct answer *answer, const char *name);
void answer_free(struct answer *answer);

static inline struct rows *answer_rows(struct answer *answer, const char *name)
{
    return &answer_table(answer, name)->rows;
}

/* These keep at most `limit` rows, or with 0 all. */
void answer_keep_first(struct answer_table *table, int64_t limit);
void answer_keep_last(struct answer_table *table, int64_t limit);

/*
 * Offsets belong to one binary. This keeps those of different binaries from being added or
 * compared. Build ids tell binaries apart, or else builds, and the records
 * (queries/other_code.sql).
 */
#pragma once

#include "query/query.h"

/* Fails if the query's runs have offsets, and are of several binaries. */
bool offsets_check_one_binary(struct query *query);

/* The runs of each side in which a function is the code that the side's newest run has. */
struct same_code {
    struct runs runs, base;
    size_t left_out;
    bool sides_differ;
};

/* `functions` is a JSON array of ids, which are taken as one function. */
bool same_code_find(struct query *query, struct value functions, struct same_code *code);
/* Tells the user what was left out, or cannot be compared. */
void same_code_note(struct query *query, const struct same_code *code, const char *function);
/* Like query_sums, over those runs. The SQL also gets :other_code, which is `sides_differ`. */
bool same_code_sums(struct query *query, const struct same_code *code, const char *sql,
                    struct value functions, const struct parameter *more, struct rows *rows);
void same_code_free(struct same_code *code);

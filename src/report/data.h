/*
 * The data of a report: one JSON object, which the page's scripts draw.
 *
 * Each part adds its members from the queries that the commands use, so the two cannot disagree.
 */
#pragma once

#include "base/buffer.h"
#include "base/table.h"
#include "query/gate.h"

enum { MOST_NIGHTS = 120 }; /* of a trend */

struct listed_function {
    int64_t key; /* functions.id */
};

struct report_data {
    struct query *query;
    struct store *store; /* the query's */
    struct compare_options rules;
    size_t room; /* how many functions to list; other limits follow from it */
    struct value runs, weights, metric;
    struct rows metrics;
    TABLE(struct listed_function) functions; /* the most important first */
    struct buffer json;
    struct error *error;
};

/* Starts a member of the object. */
void data_key(struct report_data *data, const char *key);
/* Adds some columns of the first `limit` rows as {"columns": [...], "rows": [[...]], "count": N}. A
 * column NAME=OTHER is called NAME there.
 */
void data_rows(struct report_data *data, const struct rows *rows, const char *columns,
               size_t limit);
/* The ids of the listed functions, as a JSON array. */
void data_listed_ids(const struct report_data *data, struct buffer *ids);

/* In this order: the first two choose the functions that the others describe. */
bool data_add_comparison(struct report_data *data);
bool data_add_functions(struct report_data *data);
bool data_add_trends(struct report_data *data);
bool data_add_flows(struct report_data *data);
bool data_add_trees(struct report_data *data);
bool data_add_sources(struct report_data *data);

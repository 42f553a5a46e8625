/*
 * The data of a part: one JSON object, which the page's scripts draw.
 *
 * Each part adds its members from the queries that the commands use, so the two cannot disagree.
 */
#pragma once

#include "base/json.h"
#include "base/table.h"
#include "compare/gate.h"
#include "report/baseline.h"
#include "report/flame.h"

enum { MOST_FUNCTIONS = 1500, MOST_NIGHTS = 120 /* of a trend */ };

struct listed_function {
    int64_t key; /* functions.id */
};

/* A series' lasting changes, with what the engine said as it looked for them. */
struct search {
    struct runs series; /* empty until it is searched */
    struct judged_list changes;
    struct buffer notes;
};

/* What is slow to find, and is needed by several parts, or again when a report must shrink. */
struct metric_memo {
    uint64_t key; /* a digest of the metric's name */
    struct baseline baseline;
    struct rows ranking; /* all rows of `top`; no columns until it is found */
    struct search search;
    TABLE(struct listed_function) paired; /* those whose callers and callees are in `pairs` */
    struct rows pairs;
};

struct report_data {
    struct query *query;
    struct compare_options rules;
    size_t room;              /* how many functions to list; other limits follow from it */
    const char *first_metric; /* the query's as it was prepared; NULL for results alone */
    TABLE(struct listed_function) functions; /* to describe, the most important first */
    TABLE(struct listed_function) mentioned; /* others, of which the page needs only the names */
    TABLE(struct metric_memo) memos;
    struct flame flame; /* kept from part to part, since its tree takes long to read */
    struct buffer json; /* the object, which is open */
    struct error *error;
};

/* For a query that is prepared, in its present metric. */
struct report_data report_data_new(struct query *query, size_t room);
void report_data_free(struct report_data *data);
/* Starts over in its first metric, with no function listed. The memos stay. */
void data_start_over(struct report_data *data, size_t room);
/* Turns the data, and its query, to another metric. NULL changes nothing. */
bool data_choose_metric(struct report_data *data, const char *metric);

/* That of the present metric. It may move when the metric changes. */
struct metric_memo *data_memo(struct report_data *data);
/* The memo's, for which the sides are compared at most once. NULL for an error. */
const struct baseline *data_baseline(struct report_data *data);
/* Takes it from the member `baseline` of an earlier comparison, unless that was of other runs. The
 * word "none" leaves the base out, for a first drawing that need not wait for the comparison. */
void data_recall_baseline(struct report_data *data, const char *words);

/* Adds some columns of the first `limit` rows as {"columns": [...], "rows": [[...]], "count": N}. A
 * column NAME=OTHER is called NAME there.
 */
void data_rows(struct report_data *data, const char *key, const struct rows *rows,
               const char *columns, size_t limit);
/* Adds the functions of diff or changes, with the columns that both have and some more. */
void data_add_judged(struct report_data *data, const char *key, const struct judged_list *judged,
                     const char *columns);
/* Ends the object, with what the engine has said meanwhile, and moves it to `json`, so that the
 * next can start. */
void data_finish(struct report_data *data, struct buffer *json, const char *key);
/* Starts the object anew. */
void data_clear(struct report_data *data);
/* A function's id as the key of a member, and a number with the few digits that the page shows. */
const char *data_id_key(struct report_data *data, int64_t id);
void data_put_rounded(struct report_data *data, struct value value);
/* Adds the ids of the listed functions to an array, and gives that. */
struct value data_listed_ids(const struct report_data *data, struct buffer *ids);
/* One function's id, as a JSON array. */
struct value data_id_alone(struct report_data *data, const struct listed_function *function);

/* Each lists functions: those that lead in the metric, the callers and callees of those so far,
 * those that are judged or are causes, and the one that ID:NAME stands for, if the runs have it. */
bool data_list_costliest(struct report_data *data, const char *metric, size_t count);
bool data_list_neighbours(struct report_data *data, size_t count);
bool data_list_judged(struct report_data *data, const struct judged_list *judged, size_t limit);
bool data_list_requested(struct report_data *data, const char *key);

/* The metrics that the page offers, with their totals. */
bool data_find_metrics(struct report_data *data, struct rows *metrics);

/* The flags that narrow what is shown or judged. */
void data_add_scope(struct report_data *data);
/* The mean and the range of the results in the `nights` that end at each run, the newest first. */
bool data_add_results(struct report_data *data, const char *key, size_t nights);

/* The names of all functions that are listed or mentioned so far. */
bool data_add_names(struct report_data *data);

/* The parts. See parts.c. */
bool data_add_suite(struct report_data *data);
bool data_add_verdicts(struct report_data *data);
bool data_add_overview(struct report_data *data);
bool data_add_comparison(struct report_data *data);
bool data_add_functions(struct report_data *data);
bool data_add_changes(struct report_data *data);
bool data_add_function(struct report_data *data);
bool data_add_trends(struct report_data *data);
bool data_add_history(struct report_data *data);
bool data_add_lines(struct report_data *data);
bool data_add_flows(struct report_data *data);
bool data_add_trees(struct report_data *data);
bool data_add_around(struct report_data *data);
bool data_add_sources(struct report_data *data);

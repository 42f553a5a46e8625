/*
 * The questions that profdb answers. Each operation has one file in this folder and one row in
 * operations.c, and every front can then ask it.
 */
#pragma once

#include "query/query.h"

/* A part of a request that is given by position. */
enum operand { NO_OPERAND, OPERAND_FUNCTION, OPERAND_BASE, OPERAND_RUNS };
enum { MOST_OPERANDS = 2 };

struct operation {
    const char *name;
    enum operand operands[MOST_OPERANDS];
    size_t needed_operands;
    bool takes_no_scope;
    /* Its chief table, and that table's columns with spaces between them. With these, it is also
     * the SQL function profdb_NAME. */
    const char *table, *columns;
    void (*add_options)(struct request *request, struct options *options); /* optional */
    bool (*answer)(struct query *query, struct answer *answer);
};

/* And then NULL. */
extern const struct operation *const operations[];
extern const struct operation runs_operation, top_operation, show_operation, tree_operation,
    history_operation, any_history_operation, diff_operation, changes_operation, stacks_operation;

/* What tree and stacks start from: the sum of the runs, in the scope. The caller deletes it. */
struct profile *query_call_tree(struct query *query);

/* Adds all the options of the operation. Their targets lie in the request. */
void operation_add_options(const struct operation *operation, struct request *request,
                           struct options *options);
void operation_set_operand(const struct operation *operation, size_t position, const char *text,
                           struct request *request);

/* Opens the warehouse, answers, and closes it: a slow reader of the answer holds no lock. */
bool operation_answer(const struct operation *operation, struct context *context,
                      const struct request *request, struct answer *answer);

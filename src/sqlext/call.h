/* One call of a table function: from its arguments to the rows of an operation. */
#pragma once

#include "query/ops/operations.h"

/* Its operands, and then a JSON object of its options. */
enum { MOST_ARGUMENTS = MOST_OPERANDS + 1 };

/* One table of an operation's answer, as the SQL function profdb_NAME. */
struct table_function {
    const char *name;
    const struct operation *operation;
    const char *table, *columns;
    struct context *front;
};

struct call {
    const struct table_function *function;
    const char *warehouse;
    const char *operands[MOST_OPERANDS], *options; /* NULL if left out */
};

/* It never ends the process, and reads no file but the warehouse. */
bool call_answer(const struct call *call, struct rows *rows, struct error *error);

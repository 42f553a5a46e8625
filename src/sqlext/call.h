/* One call of a table function: from its arguments to the rows of an operation. */
#pragma once

#include "query/ops/operations.h"

/* Its operands, and then a JSON object of its options. */
enum { MOST_ARGUMENTS = MOST_OPERANDS + 1 };

struct call {
    const struct operation *operation;
    const char *warehouse, *series;
    const char *operands[MOST_OPERANDS], *options; /* NULL if left out */
};

/* It never ends the process, and reads no file but the warehouse. */
bool call_answer(const struct call *call, struct rows *rows, struct error *error);

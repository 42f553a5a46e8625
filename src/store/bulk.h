/* Inserting many rows, many to a statement, which is about twice as fast as one by one. */
#pragma once

#include "store/store.h"

enum { BULK_MOST_COLUMNS = 16 };

struct bulk {
    const char *sql; /* an INSERT that ends in one row of question marks */
    size_t count;
    const uint32_t *order; /* of the items; NULL for their own */
    /* Gives one item's values. Text among them must outlive the insertion. */
    void (*describe)(const void *context, uint32_t item, struct value *row);
    const void *context;
};

bool store_insert(struct store *store, struct bulk bulk, struct error *error);

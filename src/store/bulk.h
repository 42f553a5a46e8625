/* Inserting many rows, many to a statement, which is about twice as fast as one by one. */
#pragma once

#include "store/store.h"

struct bulk {
    const char *sql; /* an INSERT that ends in one row of question marks */
    size_t count;
    const uint32_t *order; /* of the items; NULL for their own */
    /* Adds one item's values to the cells of `rows`. Two threads may call it at once. */
    void (*describe)(const void *context, uint32_t item, struct rows *rows);
    const void *context;
};

bool store_insert(struct store *store, struct bulk bulk, struct error *error);

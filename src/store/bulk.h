/* Inserting many rows, many to a statement, which is about twice as fast as one by one. */
#pragma once

#include "store/seal.h"

struct bulk {
    const char *sql; /* an INSERT that ends in one row of question marks */
    size_t count;
    const uint32_t *order; /* of the items; NULL for their own */
    /* Adds one item's values to the cells of `rows`. Two threads may call it at once. */
    void (*describe)(const void *context, uint32_t item, struct rows *rows);
    const void *context;
    enum sealed_table sealed_as;
    uint64_t *seal; /* gets the seal_of_row of each, unless they are NOT_SEALED */
};

bool store_insert(struct store *store, struct bulk bulk, struct error *error);

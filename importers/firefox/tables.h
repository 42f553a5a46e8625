/*
 * The tables of one thread, whichever way they are laid out.
 *
 * A processed profile has an array for each column. A Gecko profile has rows, and a schema that
 * numbers their cells. The cells belong to the document.
 */
#pragma once

#include "importers/common/json_report.h"

struct column_of_cells {
    const struct json *table; /* that it was last read from */
    VECTOR(const struct json *) cells;
};

enum firefox_column {
    STRINGS,
    LIBRARIES,
    SOURCE_FILE,
    SAMPLE_STACK,
    SAMPLE_WEIGHT,
    STACK_PREFIX,
    STACK_FRAME,
    FRAME_LOCATION, /* Gecko's text, in place of a function and an address */
    FRAME_FUNCTION,
    FRAME_ADDRESS,
    FRAME_LINE,
    FRAME_INLINE_DEPTH,
    FUNCTION_NAME,
    FUNCTION_RESOURCE,
    FUNCTION_FILE,
    FUNCTION_SOURCE,
    FUNCTION_LINE,
    FUNCTION_COLUMN,
    RESOURCE_LIBRARY,
    FIREFOX_COLUMNS
};

/* A zeroed one is empty. */
struct firefox_tables {
    struct column_of_cells columns[FIREFOX_COLUMNS];
};

/* Reads those that differ from the last thread's. A column that is not there is empty. */
void firefox_tables_read(struct firefox_tables *tables, const struct json *process,
                         const struct json *thread);
void firefox_tables_free(struct firefox_tables *tables);

static inline size_t firefox_count(const struct firefox_tables *tables, enum firefox_column column)
{
    return tables->columns[column].cells.count;
}

/* NULL if there is no such row. */
static inline const struct json *firefox_cell(const struct firefox_tables *tables,
                                              enum firefox_column column, int64_t row)
{
    return (uint64_t)row < firefox_count(tables, column) ? tables->columns[column].cells.items[row]
                                                         : NULL;
}

/* -1 unless the cell is an integer. */
static inline int64_t firefox_integer(const struct firefox_tables *tables,
                                      enum firefox_column column, int64_t row)
{
    const struct json *cell = firefox_cell(tables, column, row);
    return json_is(cell, JSON_INTEGER) ? cell->integer : -1;
}

/* The string whose number is in the cell, or NULL. */
static inline const struct json *firefox_string(const struct firefox_tables *tables,
                                                enum firefox_column column, int64_t row)
{
    return firefox_cell(tables, STRINGS, firefox_integer(tables, column, row));
}

#include "base/rows.h"

#include "base/fatal.h"
#include "base/sort.h"

#include <math.h>

struct value value_finite(double real)
{
    return isfinite(real) ? value_real(real) : value_null();
}

struct value value_rounded(double real)
{
    return value_integer(real >= 0x1p63 ? INT64_MAX : real <= -0x1p63 ? INT64_MIN : llround(real));
}

double value_as_real(struct value value)
{
    if (value.type == VALUE_INTEGER)
        return (double)value.integer;
    return value.type == VALUE_REAL ? value.real : 0;
}

int64_t value_as_integer(struct value value)
{
    if (value.type == VALUE_REAL)
        return llround(value.real);
    return value.type == VALUE_INTEGER ? value.integer : 0;
}

const char *value_as_string(struct value value)
{
    return value.type == VALUE_TEXT ? value.text.data : NULL;
}

int value_compare(struct value a, struct value b)
{
    if (a.type != b.type || a.type == VALUE_NULL)
        return COMPARE(a.type, b.type);
    if (a.type == VALUE_INTEGER)
        return COMPARE(a.integer, b.integer);
    int order =
        memcmp(a.text.data, b.text.data, a.text.size < b.text.size ? a.text.size : b.text.size);
    return COMPARE(order, 0) ?: COMPARE(a.text.size, b.text.size);
}

void rows_add_column(struct rows *rows, const char *name)
{
    vector_push(&rows->columns, arena_string(&rows->arena, name));
}

void rows_add_columns(struct rows *rows, const char *names)
{
    for (struct text rest = text_of(names); rest.size;) {
        struct text name = text_take_word(&rest);
        vector_push(&rows->columns, arena_copy(&rows->arena, name.data, name.size));
    }
}

void rows_free(struct rows *rows)
{
    free(rows->columns.items);
    free(rows->cells.items);
    arena_free(&rows->arena);
    *rows = (struct rows){0};
}

void rows_truncate(struct rows *rows, size_t count)
{
    if (count < rows_count(rows))
        rows->cells.count = count * rows->columns.count;
}

void rows_drop_last_column(struct rows *rows)
{
    size_t kept = 0;
    for (size_t cell = 0; cell < rows->cells.count; cell++)
        if ((cell + 1) % rows->columns.count)
            rows->cells.items[kept++] = rows->cells.items[cell];
    rows->cells.count = kept;
    rows->columns.count--;
}

void rows_keep_last(struct rows *rows, size_t count)
{
    if (count < rows_count(rows))
        memmove(rows->cells.items, rows_row(rows, rows_count(rows) - count),
                count * rows->columns.count * sizeof(struct value));
    rows_truncate(rows, count);
}

struct rows rows_like(const struct rows *rows)
{
    struct rows empty = {0};
    FOR_EACH (column, &rows->columns)
        rows_add_column(&empty, *column);
    return empty;
}

void rows_add_row(struct rows *rows, const struct value *cells)
{
    for (size_t i = 0; i < rows->columns.count; i++)
        rows_add(rows, cells[i]);
}

void rows_add_nulls(struct rows *rows)
{
    for (size_t i = 0; i < rows->columns.count; i++)
        rows_add(rows, value_null());
}

void rows_append(struct rows *rows, const struct rows *more)
{
    while (rows->columns.count < more->columns.count)
        rows_add_column(rows, more->columns.items[rows->columns.count]);
    FOR_EACH (cell, &more->cells)
        rows_add(rows, *cell);
}

void rows_put(struct rows *rows, const char *column, struct value value)
{
    rows_add_column(rows, column);
    rows_add(rows, value);
}

struct rows rows_sorted(const struct rows *rows,
                        int (*compare)(const void *rows, uint32_t a, uint32_t b))
{
    AUTO_FREE uint32_t *order =
        sort_positions((struct ordering){rows_count(rows), rows, .compare = compare});
    struct rows sorted = rows_like(rows);
    for (size_t i = 0; i < rows_count(rows); i++)
        rows_add_row(&sorted, rows_row(rows, order[i]));
    return sorted;
}

struct rows rows_where(const struct rows *rows, const char *column, const char *text)
{
    struct rows kept = rows_like(rows);
    for (size_t row = 0; row < rows_count(rows); row++)
        if (same_string(rows_string(rows, row, column), text))
            rows_add_row(&kept, rows_row(rows, row));
    return kept;
}

bool rows_has_column(const struct rows *rows, const char *column)
{
    FOR_EACH (name, &rows->columns)
        if (!strcmp(*name, column))
            return true;
    return false;
}

size_t rows_column(const struct rows *rows, const char *column)
{
    for (size_t i = 0; i < rows->columns.count; i++)
        if (!strcmp(rows->columns.items[i], column))
            return i;
    fatal("internal error: a result has no column '%s'", column);
}

struct value rows_get(const struct rows *rows, size_t row, const char *column)
{
    size_t position = rows_column(rows, column);
    return row < rows_count(rows) ? rows_row(rows, row)[position] : value_null();
}

void rows_set(struct rows *rows, size_t row, const char *column, struct value value)
{
    if (row >= rows_count(rows))
        fatal("internal error: a result has no row %zu", row);
    rows_row(rows, row)[rows_column(rows, column)] = rows_own(rows, value);
}

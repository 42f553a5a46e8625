/* A result: named columns and rows of values. It owns the text in them. */
#pragma once

#include "base/memory.h"
#include "base/text.h"

struct value {
    enum { VALUE_NULL, VALUE_INTEGER, VALUE_REAL, VALUE_TEXT, VALUE_BLOB } type;
    bool is_json; /* text that JSON output takes as it is */
    union {
        int64_t integer;
        double real;
        struct text text; /* also a blob's bytes */
    };
};

static inline struct value value_null(void)
{
    return (struct value){.type = VALUE_NULL};
}

static inline struct value value_integer(int64_t integer)
{
    return (struct value){.type = VALUE_INTEGER, .integer = integer};
}

static inline struct value value_count(size_t count)
{
    return value_integer((int64_t)count);
}

static inline struct value value_real(double real)
{
    return (struct value){.type = VALUE_REAL, .real = real};
}

/* A null for an infinity, or for what is not a number. */
struct value value_finite(double real);
/* The nearest integer that there is. */
struct value value_rounded(double real);

static inline struct value value_of_text(struct text text)
{
    return (struct value){.type = VALUE_TEXT, .text = text};
}

/* NULL gives a null. */
static inline struct value value_text(const char *string)
{
    return string ? value_of_text(text_of(string)) : value_null();
}

static inline struct value value_json(const char *json)
{
    struct value value = value_text(json);
    value.is_json = true;
    return value;
}

static inline struct value value_blob(struct text bytes)
{
    return (struct value){.type = VALUE_BLOB, .text = bytes};
}

/* 0 for what is not a number. */
double value_as_real(struct value value);
int64_t value_as_integer(struct value value);
/* NULL for what is not text. */
const char *value_as_string(struct value value);

/* Orders nulls, integers and texts, as SQLite does. */
int value_compare(struct value a, struct value b);

struct rows {
    VECTOR(const char *) columns;
    VECTOR(struct value) cells; /* row after row */
    struct arena arena;
};

void rows_add_column(struct rows *rows, const char *name);
/* Several, with spaces between their names. */
void rows_add_columns(struct rows *rows, const char *names);
void rows_free(struct rows *rows);

/* The value, with a copy of its text that lasts as long as the rows. */
static inline struct value rows_own(struct rows *rows, struct value value)
{
    if (value.type == VALUE_TEXT || value.type == VALUE_BLOB)
        value.text.data = arena_copy(&rows->arena, value.text.data, value.text.size);
    return value;
}

/* Adds the next cell. Member by member: to copy a value whole, just after it is made, stalls the
 * processor. */
ALWAYS_INLINE void rows_add(struct rows *rows, struct value value)
{
    struct value *cell = vector_extend(&rows->cells);
    cell->type = value.type;
    cell->is_json = value.is_json;
    if (value.type == VALUE_TEXT || value.type == VALUE_BLOB)
        cell->text = rows_own(rows, value).text;
    else
        cell->integer = value.integer;
}

static inline size_t rows_count(const struct rows *rows)
{
    return rows->columns.count ? rows->cells.count / rows->columns.count : 0;
}

static inline struct value *rows_row(const struct rows *rows, size_t row)
{
    return &rows->cells.items[row * rows->columns.count];
}

/* Hands the rows over, and leaves none. */
static inline struct rows rows_take(struct rows *rows)
{
    struct rows taken = *rows;
    *rows = (struct rows){0};
    return taken;
}

/* No rows, but the same columns. */
struct rows rows_like(const struct rows *rows);
/* Adds a copy of as many cells as there are columns. */
void rows_add_row(struct rows *rows, const struct value *cells);
/* Adds a row of nulls. */
void rows_add_nulls(struct rows *rows);
/* Adds copies of rows that have the same columns, and those columns if there are none yet. */
void rows_append(struct rows *rows, const struct rows *more);
/* Adds a column, with its cell, to a result of one row. */
void rows_put(struct rows *rows, const char *column, struct value value);
/* A copy in another order. `compare` gets the rows, and the positions of two. */
struct rows rows_sorted(const struct rows *rows,
                        int (*compare)(const void *rows, uint32_t a, uint32_t b));
/* A copy of those that have this text in that column. */
struct rows rows_where(const struct rows *rows, const char *column, const char *text);
void rows_drop_last_column(struct rows *rows);
/* Keep the first, or the last, `count` rows. */
void rows_truncate(struct rows *rows, size_t count);
void rows_keep_last(struct rows *rows, size_t count);

bool rows_has_column(const struct rows *rows, const char *column);
/* Its position. To name a column that the rows lack, here or below, is a fatal mistake. */
size_t rows_column(const struct rows *rows, const char *column);
/* A null past the last row. */
struct value rows_get(const struct rows *rows, size_t row, const char *column);
void rows_set(struct rows *rows, size_t row, const char *column, struct value value);

static inline const char *rows_string(const struct rows *rows, size_t row, const char *column)
{
    return value_as_string(rows_get(rows, row, column));
}

static inline int64_t rows_integer(const struct rows *rows, size_t row, const char *column)
{
    return value_as_integer(rows_get(rows, row, column));
}

static inline double rows_real(const struct rows *rows, size_t row, const char *column)
{
    return value_as_real(rows_get(rows, row, column));
}

/* Receives a result in batches, the last of which may be empty. Returns false to stop. */
struct row_sink {
    bool (*receive)(void *context, struct rows *batch, bool is_last);
    void *context;
};

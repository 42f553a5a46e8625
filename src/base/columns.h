/*
 * Rows of integers and texts, held column by column, and their packed form.
 *
 * A packed column holds each value's difference from what is most like it: the value in the row
 * before, one in an earlier column, or 0. Sorted rows so become small numbers, which zstd shrinks.
 * Warehouses keep this form, so it must stay readable.
 */
#pragma once

#include "base/buffer.h"
#include "base/rows.h"
#include "base/table.h"

struct column_data {
    bool is_text;
    VECTOR(int64_t) values; /* of text: positions in `texts`. 0 where null */
    VECTOR(bool) nulls;
};

struct columns {
    VECTOR(struct column_data) list;
    size_t rows;
    TABLE(struct column_text {
        uint64_t key;
        struct text text;
    }) texts;
    struct arena arena;
};

void columns_add_column(struct columns *columns, bool is_text);
/* Each cell is a null, or of its column's type. */
void columns_add_row(struct columns *columns, const struct value *cells);
/* Texts must also have come in the same order. */
bool columns_equal(const struct columns *a, const struct columns *b);
void columns_free(struct columns *columns);

static inline struct value columns_get(const struct columns *columns, size_t row, size_t position)
{
    const struct column_data *column = &columns->list.items[position];
    if (column->nulls.items[row])
        return value_null();
    if (column->is_text)
        return (struct value){VALUE_TEXT,
                              .text = columns->texts.items[column->values.items[row]].text};
    return value_integer(column->values.items[row]);
}

bool columns_pack(const struct columns *columns, struct buffer *packed, struct error *error);
/* Fills columns that have no rows yet. Returns false if the bytes are damaged. */
bool columns_unpack(struct columns *columns, struct text packed);

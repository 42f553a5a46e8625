#include "base/columns.h"

#include <zstd.h>

/*
 * One zstd frame of varints: the number of rows, of texts and of columns; each text's size and
 * bytes; and for each column its nulls, its guess, its divisor, and a difference for each value.
 */
enum nulls { NO_NULLS, ONLY_NULLS, SOME_NULLS /* and a byte for each row */ };
enum guess { GUESS_ZERO, GUESS_ROW_BEFORE, GUESS_COLUMN /* plus that column's position */ };
enum { ZSTD_LEVEL = 9, ROWS_TO_GUESS_FROM = 8192 };

void columns_add_column(struct columns *columns, bool is_text)
{
    vector_push(&columns->list, (struct column_data){is_text});
}

static int64_t intern_text(struct columns *columns, struct text text)
{
    struct column_text *known =
        table_intern(&columns->texts, (struct column_text){text_digest(text)});
    if (!known->text.data)
        known->text = (struct text){arena_copy(&columns->arena, text.data, text.size), text.size};
    return table_id(&columns->texts, known);
}

void columns_add_row(struct columns *columns, const struct value *cells)
{
    FOR_EACH (column, &columns->list) {
        struct value cell = *cells++;
        vector_push(&column->nulls, cell.type == VALUE_NULL);
        vector_push(&column->values, cell.type == VALUE_TEXT ? intern_text(columns, cell.text)
                                                             : value_as_integer(cell));
    }
    columns->rows++;
}

bool columns_equal(const struct columns *a, const struct columns *b)
{
    bool same =
        a->rows == b->rows && a->list.count == b->list.count && a->texts.count == b->texts.count;
    for (size_t i = 0; same && i < a->texts.count; i++)
        same = a->texts.items[i].key == b->texts.items[i].key;
    for (size_t i = 0; same && a->rows && i < a->list.count; i++) {
        const struct column_data *one = &a->list.items[i], *other = &b->list.items[i];
        same = !memcmp(one->values.items, other->values.items, a->rows * sizeof(int64_t)) &&
               !memcmp(one->nulls.items, other->nulls.items, a->rows * sizeof(bool));
    }
    return same;
}

void columns_free(struct columns *columns)
{
    FOR_EACH (column, &columns->list) {
        free(column->values.items);
        free(column->nulls.items);
    }
    free(columns->list.items);
    table_free(&columns->texts);
    arena_free(&columns->arena);
}

/* Differences wrap around, so they are unsigned. */
static uint64_t guess_for(const struct columns *columns, size_t position, uint64_t guess,
                          size_t row)
{
    if (guess >= GUESS_COLUMN)
        return (uint64_t)columns->list.items[guess - GUESS_COLUMN].values.items[row];
    return guess == GUESS_ROW_BEFORE && row
               ? (uint64_t)columns->list.items[position].values.items[row - 1]
               : 0;
}

static int64_t difference_of(const struct columns *columns, size_t position, uint64_t guess,
                             size_t row)
{
    return (int64_t)((uint64_t)columns->list.items[position].values.items[row] -
                     guess_for(columns, position, guess, row));
}

static uint64_t zigzag(int64_t number)
{
    return ((uint64_t)number << 1) ^ (number < 0 ? UINT64_MAX : 0);
}

static uint64_t best_guess(const struct columns *columns, size_t position)
{
    uint64_t best = GUESS_ZERO, fewest_bits = UINT64_MAX;
    size_t stride = columns->rows / ROWS_TO_GUESS_FROM | 1;
    for (uint64_t guess = GUESS_ZERO; guess < GUESS_COLUMN + position && fewest_bits; guess++) {
        uint64_t bits = 0;
        for (size_t row = 0; row < columns->rows; row += stride) {
            uint64_t code = zigzag(difference_of(columns, position, guess, row));
            bits += code ? 64 - (uint64_t)__builtin_clzll(code) : 0;
        }
        best = bits < fewest_bits ? guess : best;
        fewest_bits = bits < fewest_bits ? bits : fewest_bits;
    }
    return best;
}

/* A sampler's times are all multiples of its period. */
static int64_t common_divisor(const struct columns *columns, size_t position, uint64_t guess)
{
    uint64_t divisor = 0;
    for (size_t row = 0; row < columns->rows && divisor != 1; row++) {
        int64_t difference = difference_of(columns, position, guess, row);
        for (uint64_t rest = difference < 0 ? -(uint64_t)difference : (uint64_t)difference; rest;) {
            uint64_t next = divisor % rest;
            divisor = rest;
            rest = next;
        }
    }
    return divisor && divisor <= INT64_MAX ? (int64_t)divisor : 1;
}

static void add_varint(struct buffer *bytes, uint64_t number)
{
    for (; number >= 0x80; number >>= 7)
        buffer_add_byte(bytes, (char)(number | 0x80));
    buffer_add_byte(bytes, (char)number);
}

static void pack_column(const struct columns *columns, size_t position, struct buffer *bytes)
{
    const bool *nulls = columns->list.items[position].nulls.items;
    size_t null_count = 0;
    for (size_t row = 0; row < columns->rows; row++)
        null_count += nulls[row];
    enum nulls kind = !null_count                   ? NO_NULLS
                      : null_count == columns->rows ? ONLY_NULLS
                                                    : SOME_NULLS;
    add_varint(bytes, kind);
    for (size_t row = 0; row < columns->rows && kind == SOME_NULLS; row++)
        add_varint(bytes, nulls[row]);

    uint64_t guess = best_guess(columns, position);
    int64_t divisor = common_divisor(columns, position, guess);
    add_varint(bytes, guess);
    add_varint(bytes, (uint64_t)divisor);
    for (size_t row = 0; row < columns->rows; row++) {
        int64_t difference = difference_of(columns, position, guess, row);
        if (!nulls[row])
            add_varint(bytes, zigzag(divisor > 1 ? difference / divisor : difference));
    }
}

bool columns_pack(const struct columns *columns, struct buffer *packed, struct error *error)
{
    AUTO(buffer) bytes = {0};
    add_varint(&bytes, columns->rows);
    add_varint(&bytes, columns->texts.count);
    add_varint(&bytes, columns->list.count);
    FOR_EACH (known, &columns->texts) {
        add_varint(&bytes, known->text.size);
        buffer_add_text(&bytes, known->text);
    }
    for (size_t position = 0; position < columns->list.count; position++)
        pack_column(columns, position, &bytes);

    ZSTD_CCtx *compressor = memory_check(ZSTD_createCCtx());
    ZSTD_CCtx_setParameter(compressor, ZSTD_c_compressionLevel, ZSTD_LEVEL);
    ZSTD_CCtx_setParameter(compressor, ZSTD_c_checksumFlag, true);
    size_t room = ZSTD_compressBound(bytes.size);
    size_t size =
        ZSTD_compress2(compressor, buffer_reserve(packed, room), room, bytes.data, bytes.size);
    ZSTD_freeCCtx(compressor);
    if (ZSTD_isError(size))
        return fail(error, "cannot compress: %s", ZSTD_getErrorName(size));
    packed->size += size;
    return true;
}

struct unpacking {
    struct text rest;
    bool is_damaged;
};

static inline uint64_t take_varint(struct unpacking *self)
{
    if (self->rest.size && (unsigned char)self->rest.data[0] < 0x80) {
        self->rest = text_after(self->rest, 1);
        return (unsigned char)self->rest.data[-1];
    }
    uint64_t number = 0;
    for (unsigned shift = 0; self->rest.size && shift < 64; shift += 7) {
        unsigned char byte = (unsigned char)self->rest.data[0];
        self->rest = text_after(self->rest, 1);
        number |= (uint64_t)(byte & 0x7F) << shift;
        if (byte < 0x80)
            return number;
    }
    self->is_damaged = true;
    return 0;
}

/* It works on a copy of its place in the bytes, which can then stay in registers. */
static bool unpack_column(struct unpacking *place, struct columns *columns, size_t position)
{
    struct unpacking self = *place;
    struct column_data *column = &columns->list.items[position];
    size_t rows = columns->rows;
    bool *nulls = column->nulls.items = allocate(rows, sizeof *nulls);
    int64_t *values = column->values.items = allocate(rows, sizeof *values);
    uint64_t kind = take_varint(&self);
    if (kind == ONLY_NULLS)
        memset(nulls, true, rows);
    for (size_t row = 0; row < rows && kind > ONLY_NULLS; row++)
        nulls[row] = take_varint(&self);

    uint64_t guess = take_varint(&self);
    uint64_t divisor = take_varint(&self);
    if (guess >= GUESS_COLUMN + position)
        return false;
    for (size_t row = 0; row < rows && kind != ONLY_NULLS; row++) {
        if (nulls[row])
            continue;
        uint64_t code = take_varint(&self), difference = (code >> 1) ^ -(code & 1);
        values[row] = (int64_t)(guess_for(columns, position, guess, row) + difference * divisor);
    }
    for (size_t row = 0; row < rows && column->is_text; row++)
        self.is_damaged |= !nulls[row] && (uint64_t)values[row] >= columns->texts.count;
    *place = self;
    return !self.is_damaged;
}

bool columns_unpack(struct columns *columns, struct text packed)
{
    unsigned long long size = ZSTD_getFrameContentSize(packed.data, packed.size);
    if (size > UINT32_MAX) /* as its errors are */
        return false;
    AUTO_FREE char *bytes = reallocate(NULL, size + 1, 1);
    if (ZSTD_decompress(bytes, size, packed.data, packed.size) != size)
        return false;

    struct unpacking self = {{bytes, size}};
    columns->rows = take_varint(&self);
    uint64_t texts = take_varint(&self);
    if (take_varint(&self) != columns->list.count || columns->rows > size)
        return false;
    for (; texts && !self.is_damaged; texts--) {
        uint64_t length = take_varint(&self);
        if (length > self.rest.size)
            return false;
        intern_text(columns, (struct text){self.rest.data, length});
        self.rest = text_after(self.rest, length);
    }
    for (size_t position = 0; position < columns->list.count; position++)
        if (!unpack_column(&self, columns, position))
            return false;
    return !self.rest.size;
}

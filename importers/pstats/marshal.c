#include "importers/pstats/marshal.h"

/* Set in the type code of a value that a later one may refer to. */
enum { SHARED = 0x80 };

enum type_code {
    CODE_END = '0',
    CODE_TRUE = 'T',
    CODE_DICTIONARY = '{',
    CODE_TUPLE = '(',
    CODE_SHORT_TUPLE = ')',
    CODE_INT32 = 'i',
    CODE_INT64 = 'I',
    CODE_LONG = 'l',
    CODE_DOUBLE = 'g',
    CODE_BYTES = 's',
    CODE_UNICODE = 'u',
    CODE_INTERNED = 't',
    CODE_ASCII = 'a',
    CODE_INTERNED_ASCII = 'A',
    CODE_SHORT_ASCII = 'z',
    CODE_SHORT_INTERNED_ASCII = 'Z',
    CODE_COMPILED = 'c',
    CODE_REFERENCE = 'r',
    CODE_INTERNED_REFERENCE = 'R',
};

static int code_of(char byte)
{
    return (unsigned char)byte & ~SHARED;
}

/* How many bytes give the length of a string of this type. 0 for any other type. */
static size_t string_length_size(int code)
{
    switch (code) {
    case CODE_SHORT_ASCII:
    case CODE_SHORT_INTERNED_ASCII:
        return 1;
    case CODE_BYTES:
    case CODE_UNICODE:
    case CODE_INTERNED:
    case CODE_ASCII:
    case CODE_INTERNED_ASCII:
        return 4;
    default:
        return 0;
    }
}

static uint64_t little_endian(struct text bytes)
{
    uint64_t number = 0;
    while (bytes.size)
        number = number << 8 | (unsigned char)bytes.data[--bytes.size];
    return number;
}

bool marshal_opens_dictionary(struct text head, uint32_t key_size)
{
    if (head.size < 2 || code_of(head.data[0]) != CODE_DICTIONARY)
        return false;
    int code = code_of(head.data[1]);
    if (code != CODE_TUPLE && code != CODE_SHORT_TUPLE)
        return head.size == 2 && head.data[1] == CODE_END;
    size_t size = code == CODE_TUPLE ? 4 : 1;
    head = text_after(head, 2);
    return head.size > size && little_endian((struct text){head.data, size}) == key_size &&
           string_length_size(code_of(head.data[size]));
}

bool marshal_fail(struct marshal *marshal, const char *expected)
{
    return import_fail(marshal->import, "byte %zu: damaged profile: expected %s", marshal->offset,
                       expected);
}

static bool take_bytes(struct marshal *marshal, size_t size, struct text *bytes)
{
    *bytes = (struct text){marshal->rest.data, 0};
    if (size > marshal->rest.size)
        return import_fail(marshal->import, "byte %zu: damaged profile: it is cut short",
                           marshal->offset);
    bytes->size = size;
    marshal->rest = text_after(marshal->rest, size);
    return true;
}

static bool take_number(struct marshal *marshal, size_t size, uint64_t *number)
{
    struct text bytes;
    bool taken = take_bytes(marshal, size, &bytes);
    *number = little_endian(bytes);
    return taken;
}

/* The number of its digits, which is negative if the integer is, and then digits of 15 bits. */
static bool read_long(struct marshal *marshal, struct marshal_value *value)
{
    enum { DIGIT_BITS = 15, MOST_DIGITS = 4 };
    uint64_t count, digit;
    if (!take_number(marshal, 4, &count))
        return false;
    if (count > MOST_DIGITS)
        return marshal_fail(marshal, "an integer from 0 to 2^60");
    *value = (struct marshal_value){MARSHAL_INTEGER};
    for (uint64_t i = 0; i < count; i++) {
        if (!take_number(marshal, 2, &digit))
            return false;
        value->integer += (int64_t)(digit << (i * DIGIT_BITS));
    }
    return true;
}

static bool read_fixed_number(struct marshal *marshal, int code, struct marshal_value *value)
{
    uint64_t bits;
    if (!take_number(marshal, code == CODE_INT32 ? 4 : 8, &bits))
        return false;
    *value = (struct marshal_value){code == CODE_DOUBLE ? MARSHAL_REAL : MARSHAL_INTEGER};
    if (code == CODE_DOUBLE)
        memcpy(&value->real, &bits, sizeof bits);
    else
        value->integer = code == CODE_INT32 ? (int32_t)bits : (int64_t)bits;
    return true;
}

static bool read_string(struct marshal *marshal, int code, struct marshal_value *value)
{
    uint64_t size;
    struct text bytes;
    *value = (struct marshal_value){MARSHAL_STRING};
    if (!take_number(marshal, string_length_size(code), &size) ||
        !take_bytes(marshal, size, &bytes))
        return false;
    if (!import_name(marshal->import, bytes, &value->string))
        return fail_more(marshal->import->error, ", at byte %zu", marshal->offset);
    if (code == CODE_INTERNED)
        vector_push(&marshal->interned, *value);
    return true;
}

static bool open_tuple(struct marshal *marshal, int code, struct marshal_value *value)
{
    uint64_t count;
    bool taken = take_number(marshal, code == CODE_TUPLE ? 4 : 1, &count);
    *value = (struct marshal_value){MARSHAL_TUPLE, (uint32_t)count};
    return taken;
}

static bool is_opening(struct marshal_value value)
{
    return value.kind == MARSHAL_TUPLE || value.kind == MARSHAL_DICTIONARY;
}

static bool read_reference(struct marshal *marshal, const struct marshal_value *earlier,
                           size_t count, struct marshal_value *value)
{
    uint64_t position;
    if (!take_number(marshal, 4, &position))
        return false;
    if (position >= count || is_opening(earlier[position]))
        return marshal_fail(marshal, "a reference to an earlier number, string or tuple");
    *value = earlier[position];
    return true;
}

static bool read_by_code(struct marshal *marshal, int code, struct marshal_value *value)
{
    switch (code) {
    case CODE_DICTIONARY:
        *value = (struct marshal_value){MARSHAL_DICTIONARY};
        return true;
    case CODE_TRUE:
        *value = (struct marshal_value){MARSHAL_INTEGER, .integer = 1};
        return true;
    case CODE_TUPLE:
    case CODE_SHORT_TUPLE:
        return open_tuple(marshal, code, value);
    case CODE_INT32:
    case CODE_INT64:
    case CODE_DOUBLE:
        return read_fixed_number(marshal, code, value);
    case CODE_LONG:
        return read_long(marshal, value);
    case CODE_COMPILED: /* whose layout changes with each version of Python */
        return import_fail(marshal->import,
                           "byte %zu: this profile holds compiled code, as `python -m profile` "
                           "writes: record it with `python -m cProfile`",
                           marshal->offset);
    case CODE_REFERENCE:
        return read_reference(marshal, marshal->shared.items, marshal->shared.count, value);
    case CODE_INTERNED_REFERENCE:
        return read_reference(marshal, marshal->interned.items, marshal->interned.count, value);
    default:
        return string_length_size(code)
                   ? read_string(marshal, code, value)
                   : marshal_fail(marshal, "a number, string, tuple or dictionary");
    }
}

bool marshal_read(struct marshal *marshal, struct marshal_value *value)
{
    uint64_t type;
    *value = (struct marshal_value){0};
    marshal->offset = marshal->whole.size - marshal->rest.size;
    if (!take_number(marshal, 1, &type) || !read_by_code(marshal, code_of((char)type), value))
        return false;
    if (type & SHARED) {
        if (value->kind == MARSHAL_TUPLE)
            value->slot = marshal->shared.count + 1;
        vector_push(&marshal->shared, *value);
    }
    return true;
}

static void keep_items(struct marshal *marshal, struct marshal_value tuple,
                       const struct marshal_value *items)
{
    marshal->shared.items[tuple.slot - 1] =
        (struct marshal_value){MARSHAL_KEPT_TUPLE, tuple.count, .first = marshal->kept.count};
    for (uint32_t i = 0; i < tuple.count; i++)
        vector_push(&marshal->kept, items[i]);
}

bool marshal_read_items(struct marshal *marshal, struct marshal_value tuple, uint32_t count,
                        struct marshal_value *items)
{
    if (tuple.count != count)
        return import_fail(marshal->import,
                           "byte %zu: damaged profile: expected a tuple of %u items",
                           marshal->offset, count);
    if (tuple.kind == MARSHAL_KEPT_TUPLE) {
        memcpy(items, marshal->kept.items + tuple.first, count * sizeof *items);
        return true;
    }
    for (uint32_t i = 0; i < count; i++) {
        if (!marshal_read(marshal, &items[i]))
            return false;
        if (is_opening(items[i]))
            return marshal_fail(marshal, "a number or string");
    }
    if (tuple.slot)
        keep_items(marshal, tuple, items);
    return true;
}

bool marshal_take_end(struct marshal *marshal)
{
    return text_skip(&marshal->rest, (const char[]){CODE_END, '\0'});
}

void marshal_free(struct marshal *marshal)
{
    free(marshal->shared.items);
    free(marshal->interned.items);
    free(marshal->kept.items);
}

/*
 * A view of bytes that someone else owns, and the small steps that parsers take through one.
 *
 * Functions that take a pointer consume what they match, and leave the text alone otherwise.
 */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

#define DIGITS "0123456789"
#define HEX_DIGITS DIGITS "abcdef"

struct text {
    const char *data;
    size_t size;
};

/* For printf's "%.*s": at most as much as belongs in a message. */
#define TEXT_BRIEF(text) (int)((text).size < 200 ? (text).size : 200), (text).data

static inline struct text text_of(const char *string)
{
    return string ? (struct text){string, strlen(string)} : (struct text){"", 0};
}

static inline struct text text_between(const char *start, const char *end)
{
    return (struct text){start, (size_t)(end - start)};
}

static inline const char *text_end(struct text text)
{
    return text.data + text.size;
}

static inline struct text text_after(struct text text, size_t count)
{
    return (struct text){text.data + count, text.size - count};
}

static inline bool text_equal(struct text a, struct text b)
{
    return a.size == b.size && !memcmp(a.data, b.data, a.size);
}

static inline bool text_is(struct text text, const char *string)
{
    return text_equal(text, text_of(string));
}

/* Compares strings that may be NULL. */
static inline bool same_string(const char *a, const char *b)
{
    return a && b ? !strcmp(a, b) : a == b;
}

static inline bool is_digit(char c)
{
    return c >= '0' && c <= '9';
}

static inline bool is_blank(char c)
{
    return c == ' ' || c == '\t' || c == '\r' || c == '\n';
}

/* The value of a digit up to base 16, or 16 for any other character. */
static inline unsigned digit_value(char c)
{
    /* A table, because a branch on letter or digit cannot be predicted. It holds 16 minus the
     * value. */
    static const unsigned char complements[256] = {
        ['0'] = 16, 15, 14, 13, 12, 11,        10, 9, 8, 7, ['A'] = 6,
        5,          4,  3,  2,  1,  ['a'] = 6, 5,  4, 3, 2, 1};
    return 16U - complements[(unsigned char)c];
}

/* Fails if there is no digit, or the number needs more than 64 bits. */
static inline bool text_take_digits(struct text *text, unsigned base, uint64_t *number)
{
    uint64_t value = 0;
    size_t size = 0;
    for (unsigned digit; size < text->size && (digit = digit_value(text->data[size])) < base;
         size++)
        if (__builtin_mul_overflow(value, base, &value) ||
            __builtin_add_overflow(value, digit, &value))
            return false;
    *number = value;
    *text = text_after(*text, size);
    return size > 0;
}

bool text_starts(struct text text, const char *prefix);
bool text_ends(struct text text, const char *suffix);
/* Where `needle` first, or last, starts; NULL if it is not there. */
const char *text_find(struct text text, const char *needle);
const char *text_find_last(struct text text, const char *needle);
/* Whether the text is not empty and holds only the given characters. */
bool text_only(struct text text, const char *characters);

struct text text_trim_start(struct text text);
struct text text_trim_end(struct text text);
struct text text_trim(struct text text);

bool text_skip(struct text *text, const char *prefix);
bool text_drop(struct text *text, const char *suffix);
/* Takes the longest run of the given characters from the start, or from the end. */
struct text text_take_while(struct text *text, const char *characters);
struct text text_drop_while(struct text *text, const char *characters);
/* Takes the first, or last, word and the blanks around it. */
struct text text_take_word(struct text *text);
struct text text_drop_word(struct text *text);
/* Takes what precedes the first separator, and the separator. Without one, takes everything. */
struct text text_take_until(struct text *text, const char *separator);

/* The whole text as a decimal number from 0 to 2^63-1. */
bool text_to_count(struct text text, int64_t *count);

/* XXH3, 64 bits. Warehouses and dumps hold these, so it must never change. */
uint64_t text_digest(struct text text);

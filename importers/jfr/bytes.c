#include "importers/jfr/bytes.h"

#include "base/utf8.h"

enum { HIGH_SURROGATE = 0xd800, LOW_SURROGATE = 0xdc00, SURROGATE_BITS = 0x3ff };

bool jfr_skip_integers(struct text *rest, uint64_t count)
{
    for (uint64_t number; count; count--)
        if (!jfr_take_integer(rest, &number))
            return false;
    return true;
}

bool jfr_take_string(struct text *rest, struct jfr_string *string)
{
    uint64_t encoding, length;
    if (!jfr_take_integer(rest, &encoding) || encoding > JFR_LATIN1)
        return false;
    *string = (struct jfr_string){(enum jfr_encoding)encoding, text_of("")};
    if (encoding == JFR_NULL || encoding == JFR_EMPTY)
        return true;
    if (encoding == JFR_POOLED)
        return jfr_take_integer(rest, &string->id);
    if (!jfr_take_integer(rest, &length))
        return false;
    if (encoding != JFR_UTF16)
        return jfr_take_bytes(rest, length, &string->bytes);
    const char *start = rest->data;
    bool whole = jfr_skip_integers(rest, length);
    string->bytes = text_between(start, rest->data);
    return whole;
}

static bool is_surrogate(uint64_t unit, uint64_t half)
{
    return (unit & ~(uint64_t)SURROGATE_BITS) == half;
}

static uint32_t join_surrogates(uint64_t high, uint64_t low)
{
    return 0x10000 + (uint32_t)((high & SURROGATE_BITS) << 10 | (low & SURROGATE_BITS));
}

/* Each unit is an integer of its own. */
static void add_utf16(struct buffer *buffer, struct text units)
{
    for (uint64_t unit, low; jfr_take_integer(&units, &unit);) {
        struct text rest = units;
        unit &= UINT16_MAX;
        if (is_surrogate(unit, HIGH_SURROGATE) && jfr_take_integer(&rest, &low) &&
            is_surrogate(low, LOW_SURROGATE)) {
            unit = join_surrogates(unit, low);
            units = rest;
        }
        utf8_add(buffer, (uint32_t)unit);
    }
}

/* Takes three bytes that spell a unit of UTF-16, or else gives 0. */
static uint32_t take_wide_unit(struct text *text)
{
    const unsigned char *bytes = (const unsigned char *)text->data;
    if (text->size < 3 || bytes[0] >> 4 != 0xe || bytes[1] >> 6 != 2 || bytes[2] >> 6 != 2)
        return 0;
    *text = text_after(*text, 3);
    return (bytes[0] & 0xfU) << 12 | (bytes[1] & 0x3fU) << 6 | (bytes[2] & 0x3fU);
}

/* The JVM's UTF-8 spells a character past U+FFFF as two surrogates. */
static void add_modified_utf8(struct buffer *buffer, struct text text)
{
    while (text.size) {
        struct text rest = text;
        uint32_t high = take_wide_unit(&rest), low = take_wide_unit(&rest);
        if (is_surrogate(high, HIGH_SURROGATE) && is_surrogate(low, LOW_SURROGATE)) {
            utf8_add(buffer, join_surrogates(high, low));
            text = rest;
        } else {
            buffer_add_byte(buffer, text.data[0]);
            text = text_after(text, 1);
        }
    }
}

void jfr_add_string(struct buffer *buffer, struct jfr_string string)
{
    if (string.encoding == JFR_UTF16)
        add_utf16(buffer, string.bytes);
    else if (string.encoding == JFR_LATIN1)
        for (size_t i = 0; i < string.bytes.size; i++)
            utf8_add(buffer, (unsigned char)string.bytes.data[i]);
    else
        add_modified_utf8(buffer, string.bytes);
}

bool jfr_take_event(struct text *rest, struct jfr_event *event)
{
    struct text start = *rest;
    uint64_t size;
    return jfr_take_integer(&start, &size) && jfr_take_bytes(rest, size, &event->body) &&
           jfr_skip_integers(&event->body, 1) && jfr_take_integer(&event->body, &event->type);
}

#include "base/json.h"

#include "base/utf8.h"

#include <math.h>

static bool needs_escape(int32_t c, struct text following)
{
    /* "</" could end a script element, and "<!" could keep it from ending. */
    if (c == '<')
        return text_starts(following, "/") || text_starts(following, "!");
    return utf8_steers_terminal(c);
}

void json_add_string(struct buffer *buffer, struct text text)
{
    buffer_add_byte(buffer, '"');
    while (text.size) {
        const char *start = text.data;
        int32_t c = utf8_take(&text);
        if (c == '"' || c == '\\')
            buffer_add_byte(buffer, '\\');
        if (c < 0)
            buffer_printf(buffer, "\\\\x%02X", (unsigned char)*start);
        else if (c == '\n')
            buffer_add(buffer, "\\n");
        else if (needs_escape(c, text))
            buffer_printf(buffer, "\\u%04x", (unsigned)c);
        else
            buffer_add_text(buffer, text_between(start, text.data));
    }
    buffer_add_byte(buffer, '"');
}

static void add_real(struct buffer *buffer, double real)
{
    char digits[32];
    snprintf(digits, sizeof digits, "%.15g", real);
    if (strtod(digits, NULL) != real)
        snprintf(digits, sizeof digits, "%.17g", real);
    buffer_add(buffer, digits);
    if (text_only(text_of(digits), "-" DIGITS))
        buffer_add(buffer, ".0");
}

void value_add_plain(struct buffer *buffer, struct value value)
{
    switch (value.type) {
    case VALUE_NULL:
        break;
    case VALUE_INTEGER:
        if (value.integer < 0)
            buffer_add_byte(buffer, '-');
        buffer_add_decimal(buffer,
                           value.integer < 0 ? -(uint64_t)value.integer : (uint64_t)value.integer);
        break;
    case VALUE_REAL:
        add_real(buffer, value.real);
        break;
    case VALUE_TEXT:
        buffer_add_text(buffer, value.text);
        break;
    case VALUE_BLOB:
        for (size_t i = 0; i < value.text.size; i++) {
            buffer_add_hex(buffer, (unsigned char)value.text.data[i] >> 4);
            buffer_add_hex(buffer, (unsigned char)value.text.data[i] & 15);
        }
    }
}

void json_add_value(struct buffer *buffer, struct value value)
{
    if (value.type == VALUE_NULL || (value.type == VALUE_REAL && !isfinite(value.real))) {
        buffer_add(buffer, "null");
    } else if (value.is_json) {
        buffer_add_text(buffer, value.text);
    } else if (value.type == VALUE_TEXT) {
        json_add_string(buffer, value.text);
    } else {
        const char *quote = value.type == VALUE_BLOB ? "\"" : "";
        buffer_add(buffer, quote);
        value_add_plain(buffer, value);
        buffer_add(buffer, quote);
    }
}

static void add_comma_if_due(struct buffer *buffer, const char *comma)
{
    if (buffer->size && !strchr("[{ \n", buffer->data[buffer->size - 1]))
        buffer_add(buffer, comma);
}

static void start_value(struct buffer *buffer, const char *key)
{
    add_comma_if_due(buffer, key ? ", " : ",");
    if (!key)
        return;
    json_add_string(buffer, text_of(key));
    buffer_add(buffer, ": ");
}

void json_open(struct buffer *buffer, const char *key, char bracket)
{
    start_value(buffer, key);
    buffer_add_byte(buffer, bracket);
}

void json_close(struct buffer *buffer, char bracket)
{
    buffer_add_byte(buffer, bracket);
}

void json_put(struct buffer *buffer, const char *key, struct value value)
{
    start_value(buffer, key);
    json_add_value(buffer, value);
}

void json_put_strings(struct buffer *buffer, const char *key, const char *const *strings,
                      size_t count)
{
    json_open(buffer, key, '[');
    for (size_t i = 0; i < count; i++)
        json_put(buffer, NULL, value_text(strings[i]));
    json_close(buffer, ']');
}

void json_put_row(struct buffer *buffer, const char *key, const struct rows *rows, size_t row)
{
    json_open(buffer, key, '{');
    for (size_t i = 0; i < rows->columns.count; i++)
        json_put(buffer, rows->columns.items[i], rows_row(rows, row)[i]);
    json_close(buffer, '}');
}

void json_put_rows(struct buffer *buffer, const char *key, const struct rows *rows)
{
    json_open(buffer, key, '[');
    for (size_t row = 0; row < rows_count(rows); row++)
        json_put_row(buffer, NULL, rows, row);
    json_close(buffer, ']');
}

void json_break(struct buffer *buffer, int depth, bool before_value)
{
    if (before_value)
        add_comma_if_due(buffer, ",");
    buffer_printf(buffer, "\n%*s", 2 * depth, "");
}

void json_push(struct buffer *array, struct value value)
{
    if (array->size)
        array->size--; /* the closing bracket */
    else
        json_open(array, NULL, '[');
    json_put(array, NULL, value);
    json_close(array, ']');
}

struct value json_pushed(struct buffer *array)
{
    return value_json(array->size ? buffer_string(array) : "[]");
}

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

void json_add_strings(struct buffer *buffer, const char *const *strings, size_t count)
{
    buffer_add(buffer, "[");
    for (size_t i = 0; i < count; i++) {
        buffer_add(buffer, i ? "," : "");
        json_add_string(buffer, text_of(strings[i]));
    }
    buffer_add(buffer, "]");
}

void json_add_row(struct buffer *buffer, const struct rows *rows, size_t row)
{
    buffer_add_byte(buffer, '{');
    for (size_t i = 0; i < rows->columns.count; i++) {
        buffer_add(buffer, i ? ", " : "");
        json_add_string(buffer, text_of(rows->columns.items[i]));
        buffer_add(buffer, ": ");
        json_add_value(buffer, rows_row(rows, row)[i]);
    }
    buffer_add_byte(buffer, '}');
}

void json_add_rows(struct buffer *buffer, const struct rows *rows)
{
    buffer_add(buffer, "[");
    for (size_t row = 0; row < rows_count(rows); row++) {
        buffer_add(buffer, row ? "," : "");
        json_add_row(buffer, rows, row);
    }
    buffer_add(buffer, "]");
}

#include "base/yaml_text.h"

#include "base/memory.h"
#include "base/utf8.h"

#include <ctype.h>
#include <strings.h>

static bool can_be_plain(struct text text)
{
    static const char *const not_text[] = {"null", "true", "false", "yes", "no", "on", "off"};
    if (!text.size || !(isalpha((unsigned char)text.data[0]) || text.data[0] == '_') ||
        text_ends(text, " "))
        return false;
    for (size_t i = 0; i < COUNT_OF(not_text); i++)
        if (text.size == strlen(not_text[i]) && !strncasecmp(text.data, not_text[i], text.size))
            return false;
    for (size_t i = 0; i < text.size; i++)
        if (!isalnum((unsigned char)text.data[i]) &&
            !(text.data[i] && strchr("_.-^, ", text.data[i])))
            return false;
    return true;
}

static void add_double_quoted(struct buffer *buffer, struct text text)
{
    buffer_add_byte(buffer, '"');
    while (text.size) {
        const char *start = text.data;
        int32_t c = utf8_take(&text);
        if (c == '"' || c == '\\')
            buffer_add_byte(buffer, '\\');
        /* An escape means a character, so a stray byte has none and stays as it is. */
        if ((c >= 0 && c < 0x20) || (c >= 0x7F && c < 0xA0))
            buffer_printf(buffer, "\\x%02X", (unsigned)c);
        else if (c == 0x2028 || c == 0x2029 || c == 0xFEFF || c == 0xFFFE || c == 0xFFFF)
            buffer_printf(buffer, "\\u%04X", (unsigned)c);
        else
            buffer_add_text(buffer, text_between(start, text.data));
    }
    buffer_add_byte(buffer, '"');
}

void yaml_add_quoted(struct buffer *buffer, struct text text)
{
    for (size_t i = 0; i < text.size; i++) {
        if (!isprint((unsigned char)text.data[i])) {
            add_double_quoted(buffer, text);
            return;
        }
    }
    buffer_add_byte(buffer, '\'');
    for (size_t i = 0; i < text.size; i++) {
        if (text.data[i] == '\'')
            buffer_add_byte(buffer, '\'');
        buffer_add_byte(buffer, text.data[i]);
    }
    buffer_add_byte(buffer, '\'');
}

void yaml_add_string(struct buffer *buffer, struct text text)
{
    if (can_be_plain(text))
        buffer_add_text(buffer, text);
    else
        yaml_add_quoted(buffer, text);
}

#include "base/utf8.h"

#include <limits.h>
#include <locale.h>
#include <pthread.h>
#include <wchar.h>

/* The C library converts, in a UTF-8 locale of our own so that the user's does not matter. */
static locale_t utf8_locale;

static void open_locale(void)
{
    utf8_locale = newlocale(LC_CTYPE_MASK, "C.UTF-8", (locale_t)0);
}

static locale_t enter_locale(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, open_locale);
    return uselocale(utf8_locale);
}

int32_t utf8_take(struct text *text)
{
    wchar_t character = (unsigned char)text->data[0];
    size_t size = 1;
    if (character >= 0x80) {
        locale_t previous = enter_locale();
        size = mbrtowc(&character, text->data, text->size, &(mbstate_t){0});
        uselocale(previous);
    }
    bool valid = size <= text->size && character <= 0x10FFFF;
    *text = text_after(*text, valid ? size : 1);
    return valid ? character : -1;
}

void utf8_add(struct buffer *buffer, uint32_t code_point)
{
    locale_t previous = enter_locale();
    size_t size = wcrtomb(buffer_reserve(buffer, MB_LEN_MAX), (wchar_t)code_point, &(mbstate_t){0});
    uselocale(previous);
    if (size == (size_t)-1 || code_point > 0x10FFFF)
        buffer_add(buffer, "\uFFFD");
    else
        buffer->size += size;
}

bool utf8_is_valid(struct text text)
{
    /* Nearly all text is ASCII, and this loop is one that compilers vectorize. */
    unsigned char bits = 0;
    for (size_t i = 0; i < text.size; i++)
        bits |= (unsigned char)text.data[i];
    while (bits >= 0x80 && text.size)
        if (utf8_take(&text) < 0)
            return false;
    return true;
}

size_t utf8_length(struct text text)
{
    size_t length = 0;
    for (; text.size; length++)
        utf8_take(&text);
    return length;
}

bool utf8_steers_terminal(int32_t c)
{
    return c < 0x20 || (c >= 0x7F && c < 0xA0) || (c >= 0x2028 && c <= 0x202E) ||
           (c >= 0x2066 && c <= 0x2069);
}

/* Takes the printable ASCII that the text starts with, which is usually all of it. */
static struct text take_plain(struct text *text)
{
    struct text plain = {text->data, 0};
    while (plain.size < text->size && plain.data[plain.size] >= ' ' &&
           plain.data[plain.size] <= '~')
        plain.size++;
    *text = text_after(*text, plain.size);
    return plain;
}

static void add_escaped(struct buffer *buffer, struct text text, bool controls_too)
{
    buffer_add_text(buffer, take_plain(&text));
    while (text.size) {
        const char *start = text.data;
        int32_t c = utf8_take(&text);
        if (c >= 0 && !(controls_too && utf8_steers_terminal(c)))
            buffer_add_text(buffer, text_between(start, text.data));
        else if (c < 0x80)
            buffer_printf(buffer, "\\x%02X", (unsigned char)*start);
        else
            buffer_printf(buffer, "\\u%04X", (unsigned)c);
    }
}

void utf8_add_valid(struct buffer *buffer, struct text text)
{
    add_escaped(buffer, text, false);
}

void utf8_add_printable(struct buffer *buffer, struct text text)
{
    add_escaped(buffer, text, true);
}

size_t utf8_width(struct text text)
{
    size_t width = take_plain(&text).size;
    if (!text.size)
        return width;
    locale_t previous = enter_locale();
    while (text.size) {
        int columns = wcwidth(utf8_take(&text));
        width += columns < 0 ? 1 : (size_t)columns;
    }
    uselocale(previous);
    return width;
}

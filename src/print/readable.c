#include "print/readable.h"

#include "base/memory.h"
#include "base/utf8.h"
#include "print/terminal.h"

#include <ctype.h>
#include <math.h>

#define ELLIPSIS "…"

void add_amount(struct buffer *buffer, double amount, const char *unit)
{
    static const char *const counts[] = {"", "k", "M", "G", "T", "P", "E", NULL};
    static const char *const times[] = {" ns", " µs", " ms", " s", NULL};
    static const char *const sizes[] = {" B", " kB", " MB", " GB", " TB", " PB", NULL};
    const char *const *first = same_string(unit, "nanoseconds") ? times
                               : same_string(unit, "bytes")     ? sizes
                                                                : counts;
    const char *const *suffix = first;
    /* Four digits are as short as 1.23k, and exact. */
    for (double most = first == counts ? 9999.5 : 999.5; fabs(amount) >= most && suffix[1];
         most = 999.5) {
        amount /= 1000;
        suffix++;
    }
    int decimals = fabs(amount) >= 99.95 || (suffix == first && amount == round(amount)) ? 0
                   : fabs(amount) >= 9.995                                               ? 1
                                                                                         : 2;
    buffer_printf(buffer, "%.*f%s", decimals, amount, amount == 0 ? "" : *suffix);
}

void add_percent(struct buffer *buffer, double percent, bool with_sign)
{
    if (isinf(percent)) {
        buffer_add(buffer, "from nothing");
        return;
    }
    int decimals = fabs(percent) >= 999.95 ? 0 : fabs(percent) < 0.995 && with_sign ? 2 : 1;
    buffer_printf(buffer, with_sign ? "%+.*f%%" : "%.*f%%", decimals, percent);
}

double add_sparkline(struct buffer *buffer, const double *figures, size_t count, size_t width)
{
    static const char *const bars[] = {"▁", "▂", "▃", "▄", "▅", "▆", "▇", "█"};
    const size_t top = COUNT_OF(bars) - 1;
    width = count < width ? count : width;
    AUTO_FREE double *peaks = allocate(width, sizeof *peaks);
    double highest = 0;
    for (size_t i = 0; i < count; i++) {
        peaks[i * width / count] = fmax(peaks[i * width / count], figures[i]);
        highest = fmax(highest, figures[i]);
    }
    for (size_t i = 0; i < width; i++)
        buffer_add(buffer, bars[highest > 0 ? lround(peaks[i] / highest * (double)top) : 0]);
    return highest;
}

/* Takes the sign of a C++ operator, whose brackets are not brackets. */
static struct text take_operator(struct text *name)
{
    const char *start = name->data;
    if (text_skip(name, "operator") && !text_skip(name, "()"))
        text_take_while(name, "<>=-");
    return text_between(start, name->data);
}

/* Replaces what stands between the outermost pairs of these brackets with an ellipsis. */
static void collapse(struct buffer *name, char opener, char closer)
{
    AUTO(buffer) result = {0};
    struct text rest = buffer_text(name);
    const char *inside = NULL;
    for (size_t depth = 0; rest.size;) {
        struct text piece = take_operator(&rest);
        if (!piece.size) {
            piece = (struct text){rest.data, 1};
            rest = text_after(rest, 1);
        }
        if (piece.data[0] == closer && depth && !--depth) {
            struct text between = text_between(inside, piece.data);
            buffer_add_text(&result, between.size > 1 ? text_of(ELLIPSIS) : between);
            inside = NULL;
        }
        if (!depth)
            buffer_add_text(&result, piece);
        if (piece.data[0] == opener && !depth++)
            inside = rest.data;
    }
    if (inside) /* they do not pair up, so they are no brackets */
        return;
    name->size = 0;
    buffer_add_text(name, buffer_text(&result));
}

/* The end of a name says most, so it keeps two thirds of the room. */
static void add_with_gap(struct buffer *buffer, struct text name, size_t width)
{
    size_t remaining = utf8_width(name), kept = 0;
    bool in_gap = false;
    while (name.size && kept + 1 + remaining > width) {
        const char *start = name.data;
        utf8_take(&name);
        size_t columns = utf8_width(text_between(start, name.data));
        remaining -= columns;
        in_gap |= kept + columns > width / 3;
        if (!in_gap) {
            buffer_add_text(buffer, text_between(start, name.data));
            kept += columns;
        }
    }
    buffer_add(buffer, ELLIPSIS);
    buffer_add_text(buffer, name);
}

void add_shortened(struct buffer *buffer, struct text name, size_t width)
{
    AUTO(buffer) shorter = {0};
    if (utf8_width(name) > width)
        text_skip(&name, "(anonymous namespace)::");
    buffer_add_text(&shorter, name);
    if (utf8_width(buffer_text(&shorter)) > width)
        collapse(&shorter, '(', ')');
    if (utf8_width(buffer_text(&shorter)) > width)
        collapse(&shorter, '<', '>');
    if (utf8_width(buffer_text(&shorter)) > width)
        add_with_gap(buffer, buffer_text(&shorter), width);
    else
        buffer_add_text(buffer, buffer_text(&shorter));
}

void add_whereabouts(struct buffer *cell, const char *module, const char *file, uint32_t line)
{
    const char *slash = file ? strrchr(file, '/') : NULL;
    if (file && line)
        buffer_printf(cell, " (%s:%u)", slash ? slash + 1 : file, line);
    else if (module)
        buffer_printf(cell, " (%s)", module);
}

void add_markdown(struct buffer *buffer, struct text text)
{
    AUTO(buffer) printable = {0};
    utf8_add_printable(&printable, text);
    for (const char *c = buffer_string(&printable); *c; c++) {
        bool within_word =
            c > printable.data && isalnum((unsigned char)c[-1]) && isalnum((unsigned char)c[1]);
        if (strchr("<>&@", *c)) /* an @ would call someone to a pull request */
            buffer_add(buffer, *c == '<'   ? "&lt;"
                               : *c == '>' ? "&gt;"
                               : *c == '&' ? "&amp;"
                                           : "&#64;&#8203;");
        else if (strchr("\\`*[]|~#$!", *c) || (*c == '_' && !within_word))
            buffer_printf(buffer, "\\%c", *c);
        else
            buffer_add_byte(buffer, *c);
    }
}

void add_short_markdown(struct buffer *buffer, const char *string, size_t width)
{
    AUTO(buffer) shortened = {0};
    add_shortened(&shortened, text_of(string), width);
    add_markdown(buffer, text_trim(buffer_text(&shortened)));
}

void add_wrapped(struct buffer *buffer, struct text text)
{
    AUTO(buffer) printable = {0};
    utf8_add_printable(&printable, text);
    size_t width = terminal_width(), column = 0;
    for (struct text rest = buffer_text(&printable); rest.size;) {
        struct text spaces = text_take_while(&rest, " "), following = rest;
        struct text word = text_take_until(&following, " ");
        rest = text_after(rest, word.size);
        size_t columns = utf8_width(word) < width ? utf8_width(word) : width;
        bool fits = column + spaces.size + columns <= width;
        buffer_add_text(buffer, fits ? spaces : text_of("\n"));
        add_shortened(buffer, word, width);
        column = (fits ? column + spaces.size : 0) + columns;
    }
}

#include "print/functions.h"

#include "base/name_counts.h"
#include "print/readable.h"

/* Deeper than this, a table gives the depth as a number, and starts again at the margin. */
enum { DEEPEST_INDENT = 20 };

static struct name_counts count_names(const struct rows *rows)
{
    struct name_counts names = {0};
    for (size_t row = 0; row < rows_count(rows); row++)
        ++*name_count(&names, rows_get(rows, row, "function").text);
    return names;
}

void tell_namesakes_apart(struct rows *rows, const struct rows *among)
{
    AUTO(name_counts) names = count_names(among);
    AUTO(buffer) cell = {0};
    for (size_t row = 0; row < rows_count(rows); row++, cell.size = 0) {
        struct text name = rows_get(rows, row, "function").text;
        if (*name_count(&names, name) < 2)
            continue;
        buffer_add_text(&cell, name);
        add_whereabouts(&cell, rows_string(rows, row, "module"), rows_string(rows, row, "file"),
                        (uint32_t)rows_integer(rows, row, "line"));
        rows_set(rows, row, "function", value_text(buffer_string(&cell)));
    }
}

void tell_overloads_apart(struct rows *rows)
{
    AUTO(name_counts) names = count_names(rows);
    for (size_t row = 0; row < rows_count(rows); row++) {
        struct text name = rows_get(rows, row, "function").text;
        struct value symbol = rows_get(rows, row, "symbol");
        if (*name_count(&names, name) > 1 && symbol.text.size &&
            text_starts(symbol.text, name.data))
            rows_set(rows, row, "function", symbol);
    }
}

void indent_by_depth(struct rows *rows)
{
    AUTO(buffer) cell = {0};
    for (size_t row = 0; row < rows_count(rows); row++, cell.size = 0) {
        int depth = (int)rows_integer(rows, row, "depth");
        buffer_printf(&cell, "%*s", 2 * (depth % DEEPEST_INDENT), "");
        if (depth >= DEEPEST_INDENT)
            buffer_printf(&cell, "[%d] ", depth);
        buffer_add_text(&cell, rows_get(rows, row, "function").text);
        rows_set(rows, row, "function", value_text(buffer_string(&cell)));
    }
}

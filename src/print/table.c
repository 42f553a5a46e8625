/* Rows as a table for a terminal, or for Markdown. */
#include "base/json.h"
#include "base/utf8.h"
#include "print/print.h"
#include "print/readable.h"
#include "print/terminal.h"

enum { GAP = 2, NARROWEST = 12, NARROWEST_LEGIBLE = 24 };

/* A column that is shown. */
struct strip {
    struct column column;
    size_t width;
    bool is_numeric;
    struct text *cells; /* the heading, and then one for each row */
};

struct grid {
    VECTOR(struct strip) strips;
    size_t lines;
    bool is_markdown;
    struct arena arena;
};

static void grid_free(struct grid *grid)
{
    free(grid->strips.items);
    arena_free(&grid->arena);
}

static void add_cell(struct buffer *cell, struct value value, enum style style, const char *unit)
{
    double number = value_as_real(value);
    if (value.type != VALUE_INTEGER && value.type != VALUE_REAL)
        style = value.type == VALUE_NULL && style == STYLE_NAME ? STYLE_NAME : STYLE_PLAIN;
    if (style == STYLE_SIGNED_AMOUNT && number > 0)
        buffer_add(cell, "+");
    switch (style) {
    case STYLE_NAME:
        buffer_add(cell, "[unknown]");
        break;
    case STYLE_AMOUNT:
    case STYLE_SIGNED_AMOUNT:
    case STYLE_COUNT:
        add_amount(cell, number, style == STYLE_COUNT ? NULL : unit);
        break;
    case STYLE_PERCENT:
    case STYLE_SIGNED_PERCENT:
        add_percent(cell, number, style == STYLE_SIGNED_PERCENT);
        break;
    case STYLE_PLAIN:
    case STYLE_HIDDEN:
    case STYLE_VERDICT:
        if (value.type == VALUE_REAL)
            buffer_printf(cell, number > -1e6 && number < 1e6 ? "%.6g" : "%.0f", number);
        else
            value_add_plain(cell, value);
    }
}

static struct text keep(struct grid *grid, struct strip *strip, struct text raw)
{
    AUTO(buffer) safe = {0};
    (grid->is_markdown ? add_markdown : utf8_add_printable)(&safe, raw);
    size_t width = utf8_width(buffer_text(&safe));
    strip->width = width > strip->width ? width : strip->width;
    return (struct text){arena_copy(&grid->arena, safe.data, safe.size), safe.size};
}

static void add_strip(struct grid *grid, const struct rows *rows, size_t position,
                      struct column column, const char *unit, bool even_if_null)
{
    struct strip strip = {column,
                          .cells = arena_allocate(&grid->arena, grid->lines * sizeof(struct text))};
    AUTO(buffer) cell = {0};
    bool has_units = rows_has_column(rows, "unit");
    bool any = even_if_null || (column.style == STYLE_NAME && !strcmp(column.key, "function"));
    strip.cells[0] = keep(grid, &strip, text_of(column.heading ?: column.key));
    for (size_t row = 0; row < rows_count(rows); row++) {
        struct value value = rows_row(rows, row)[position];
        any |= value.type != VALUE_NULL;
        strip.is_numeric |= value.type == VALUE_INTEGER || value.type == VALUE_REAL;
        cell.size = 0;
        add_cell(&cell, value, column.style,
                 (has_units ? rows_string(rows, row, "unit") : NULL) ?: unit);
        strip.cells[row + 1] = keep(grid, &strip, buffer_text(&cell));
    }
    if (any)
        vector_push(&grid->strips, strip);
}

/* Narrows the widest column of text, again and again. Numbers are never cut. */
static void fit(struct grid *grid, size_t width)
{
    size_t total = 0;
    FOR_EACH (strip, &grid->strips)
        total += strip->width + (total ? GAP : 0);
    for (; total > width; total--) {
        struct strip *widest = NULL;
        FOR_EACH (strip, &grid->strips)
            if (!strip->is_numeric && strip->width > (widest ? widest->width : NARROWEST))
                widest = strip;
        if (!widest)
            return;
        widest->width--;
    }
}

/* Whether fitting would leave every heading whole, and enough of every text to recognize it. */
static bool fits_legibly(const struct grid *grid, size_t width)
{
    size_t total = 0;
    FOR_EACH (strip, &grid->strips) {
        size_t heading = utf8_width(strip->cells[0]);
        bool is_cut =
            !strip->is_numeric && strip->width > NARROWEST_LEGIBLE && heading <= NARROWEST_LEGIBLE;
        total += (is_cut ? NARROWEST_LEGIBLE : strip->width) + (total ? GAP : 0);
    }
    return total <= width;
}

static const char *colour_of(const struct strip *strip, size_t line)
{
    if (line == 0)
        return COLOUR_BOLD;
    if (strip->column.style != STYLE_VERDICT)
        return NULL;
    struct text verdict = strip->cells[line];
    return text_is(verdict, "regressed") || text_is(verdict, "missing") ||
                   text_is(verdict, "refused") || text_is(verdict, "late")
               ? COLOUR_RED
           : text_is(verdict, "suspect")  ? COLOUR_YELLOW
           : text_is(verdict, "improved") ? COLOUR_GREEN
                                          : NULL;
}

static void add_terminal_line(struct buffer *text, const struct grid *grid, size_t line)
{
    AUTO(buffer) cell = {0};
    size_t owed = 0; /* spaces, which are written only if something follows them */
    FOR_EACH (strip, &grid->strips) {
        /* Indentation, as of a tree, is not part of what may be shortened. */
        struct text content = strip->cells[line];
        size_t indent = text_take_while(&content, " ").size;
        indent = indent < strip->width * 2 / 3 ? indent : strip->width * 2 / 3;
        cell.size = 0;
        add_shortened(&cell, content, strip->width - indent);
        size_t padding = strip->width - indent - utf8_width(buffer_text(&cell));
        const char *colour = colour_of(strip, line);
        owed += indent + (strip->is_numeric ? padding : 0);
        if (cell.size) {
            buffer_printf(text, "%*s%s%s%s", (int)owed, "", colour ? terminal_colour(colour) : "",
                          buffer_string(&cell), colour ? terminal_colour(COLOUR_OFF) : "");
            owed = 0;
        }
        owed += GAP + (strip->is_numeric ? 0 : padding);
    }
    buffer_add_byte(text, '\n');
}

/* One row with a line for each column, and a blank line between rows. */
static void add_record(struct buffer *text, const struct grid *grid, size_t line, size_t width)
{
    size_t margin = 0;
    FOR_EACH (strip, &grid->strips)
        margin = utf8_width(strip->cells[0]) > margin ? utf8_width(strip->cells[0]) : margin;
    margin += GAP;
    buffer_add(text, line > 1 ? "\n" : "");
    FOR_EACH (strip, &grid->strips) {
        struct text heading = strip->cells[0], content = strip->cells[line];
        buffer_printf(text, "%s%s%s%*s", terminal_colour(COLOUR_BOLD), heading.data,
                      terminal_colour(COLOUR_OFF),
                      content.size ? (int)(margin - utf8_width(heading)) : 0, "");
        add_shortened(text, content,
                      strip->is_numeric || width < margin + NARROWEST ? SIZE_MAX : width - margin);
        buffer_add_byte(text, '\n');
    }
}

static void add_markdown_line(struct buffer *text, const struct grid *grid, size_t line)
{
    FOR_EACH (strip, &grid->strips) {
        struct text content = strip->cells[line];
        buffer_add(text, "| ");
        while (text_skip(&content, "  "))
            buffer_add(text, "&ensp;");
        buffer_printf(text, "%s ", content.data);
    }
    buffer_add(text, "|\n");
    if (line > 0)
        return;
    FOR_EACH (strip, &grid->strips)
        buffer_add(text, strip->is_numeric ? "|--:" : "|---");
    buffer_add(text, "|\n");
}

void print_table(const struct rows *rows, const struct column *layout, const char *unit,
                 enum format format)
{
    AUTO(grid) grid = {.lines = rows_count(rows) + 1, .is_markdown = format == FORMAT_MARKDOWN};
    AUTO(buffer) text = {0};
    for (size_t i = 0; !layout && i < rows->columns.count; i++)
        add_strip(&grid, rows, i, (struct column){.key = rows->columns.items[i]}, unit, true);
    for (const struct column *column = layout; column && column->key; column++)
        if (column->style != STYLE_HIDDEN)
            add_strip(&grid, rows, rows_column(rows, column->key), *column, unit,
                      !rows_count(rows));

    size_t width = grid.is_markdown ? SIZE_MAX : terminal_width();
    bool as_records = !layout && rows_count(rows) && !fits_legibly(&grid, width);
    fit(&grid, width);
    for (size_t line = as_records ? 1 : 0; line < grid.lines; line++) {
        if (as_records)
            add_record(&text, &grid, line, width);
        else
            (grid.is_markdown ? add_markdown_line : add_terminal_line)(&text, &grid, line);
        buffer_flush_if_full(&text, stdout);
    }
    buffer_flush(&text, stdout);
}

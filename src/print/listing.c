#include "print/listing.h"

#include "base/utf8.h"
#include "print/terminal.h"

#include <math.h>

enum { WARM = 1, HOT = 10, TAB_WIDTH = 8 }; /* the first two in percent of the total */

/* Green to yellow up to 10%, and yellow to red from there, in the terminal's colour cube. */
static void add_colour(struct buffer *line, double share)
{
    long red = share < HOT ? 1 + lround(4 * (share - WARM) / (HOT - WARM)) : 5;
    long green = share < HOT ? 5 : 5 - lround(4 * fmin(1, log10(share / HOT)));
    buffer_printf(line, "\033[30;48;5;%ldm", 16 + 36 * red + 6 * green + 1);
}

/* `width` is that of the line so far, in columns. */
static void add_piece(struct buffer *line, size_t *width, struct text text, struct value heat)
{
    bool is_coloured = heat.type != VALUE_NULL && *terminal_colour(COLOUR_OFF);
    if (is_coloured)
        add_colour(line, heat.real);
    while (text.size) {
        struct text before = text, run = text_take_until(&text, "\t");
        utf8_add_printable(line, run);
        *width += utf8_width(run);
        if (run.size < before.size) {
            size_t blanks = TAB_WIDTH - *width % TAB_WIDTH;
            buffer_printf(line, "%*s", (int)blanks, "");
            *width += blanks;
        }
    }
    buffer_add(line, is_coloured ? COLOUR_OFF : "");
}

void print_listing(const struct printer *printer, struct answer *answer)
{
    const struct rows *lines = answer_rows(answer, "source"),
                      *pieces = answer_rows(answer, "pieces");
    AUTO(buffer) line = {0};
    for (size_t row = 0, piece = 0; row < rows_count(lines); row++, line.size = 0) {
        const char *file = rows_string(lines, row, "file");
        if (!row || !same_string(file, rows_string(lines, row - 1, "file"))) {
            putchar('\n');
            print_note(printer, "%s, by %s", file, rows_string(pieces, piece, "metric"));
        } else if (rows_integer(lines, row, "line") > rows_integer(lines, row - 1, "line") + 1) {
            printf("%12s\n", "...");
        }
        for (size_t width = 0;
             piece < rows_count(pieces) && (size_t)rows_integer(pieces, piece, "row") == row;
             piece++)
            add_piece(&line, &width, rows_get(pieces, piece, "text").text,
                      rows_get(pieces, piece, "heat_pct"));
        double share = rows_real(lines, row, "self_pct");
        int number = (int)rows_integer(lines, row, "line");
        if (share >= WARM / 10.0)
            printf("%5.1f%% %5d  %s\n", share, number, buffer_string(&line));
        else
            printf("%12d  %s\n", number, buffer_string(&line));
    }
}

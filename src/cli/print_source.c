#include "cli/print_source.h"

#include "base/utf8.h"
#include "cli/messages.h"
#include "cli/print.h"
#include "cli/readable.h"
#include "cli/terminal.h"
#include "query/source_text.h"

#include <math.h>

enum { WARM = 1, HOT = 10, TAB_WIDTH = 8 }; /* the first two in percent of the total */

struct listing {
    struct session *session;
    const struct rows *heat;
    const char *metric;
    struct source_file file;
    bool *begun;           /* by span */
    struct buffer painted; /* the line at hand */
    struct buffer plain;
    size_t width;    /* of it so far, in columns */
    double starting; /* the share of the spans that start on it */
};

static void listing_free(struct listing *listing)
{
    source_file_free(&listing->file);
    free(listing->begun);
    buffer_free(&listing->painted);
    buffer_free(&listing->plain);
}

static double share_of(const struct listing *listing, uint32_t span)
{
    return source_span_share(&listing->file, listing->heat, span, listing->metric);
}

/* Green to yellow up to 10%, and yellow to red from there, in the terminal's colour cube. */
static void add_colour(struct buffer *line, double share)
{
    long red = share < HOT ? 1 + lround(4 * (share - WARM) / (HOT - WARM)) : 5;
    long green = share < HOT ? 5 : 5 - lround(4 * fmin(1, log10(share / HOT)));
    buffer_printf(line, "\033[30;48;5;%ldm", 16 + 36 * red + 6 * green + 1);
}

static void add_segment(struct listing *listing, const struct segment *segment)
{
    const struct hot_span *spans = listing->file.spans.items;
    for (uint32_t span = segment->span; span && !listing->begun[span]; span = spans[span].outer) {
        listing->begun[span] = true;
        listing->starting += share_of(listing, span);
    }
    uint32_t coloured = *terminal_colour(COLOUR_OFF) ? segment->span : 0;
    /* A cold expression shows the colour of what it is part of. */
    while (coloured && share_of(listing, coloured) < WARM)
        coloured = spans[coloured].outer;
    if (coloured)
        add_colour(&listing->painted, share_of(listing, coloured));
    for (struct text rest = segment->text; rest.size;) {
        struct text before = rest, piece = text_take_until(&rest, "\t");
        utf8_add_printable(&listing->painted, piece);
        listing->width += utf8_width(piece);
        if (piece.size < before.size) {
            size_t blanks = TAB_WIDTH - listing->width % TAB_WIDTH;
            buffer_printf(&listing->painted, "%*s", (int)blanks, "");
            listing->width += blanks;
        }
    }
    buffer_add(&listing->painted, coloured ? COLOUR_OFF : "");
    buffer_add_text(&listing->plain, segment->text);
}

static void put_line(struct listing *listing, const char *path, uint32_t number, struct rows *lines)
{
    if (listing->session->format != FORMAT_TABLE) {
        rows_add(lines, value_text(path));
        rows_add(lines, value_integer(number));
        rows_add(lines, value_real(listing->starting));
        rows_add(lines, value_text(buffer_string(&listing->plain)));
    } else if (listing->starting >= WARM / 10.0) {
        printf("%5.1f%% %5u  %s\n", listing->starting, number, buffer_string(&listing->painted));
    } else {
        printf("%12u  %s\n", number, buffer_string(&listing->painted));
    }
}

static void list_file(struct listing *listing, const char *path, int64_t first, int64_t last,
                      struct rows *lines)
{
    listing->begun = allocate(listing->file.spans.count, sizeof *listing->begun);
    if (listing->session->format == FORMAT_TABLE && listing->file.segments.count) {
        putchar('\n');
        print_note(listing->session, "%s, by %s", path, listing->metric);
    }
    const struct segment *end =
        listing->file.segments.count ? vector_last(&listing->file.segments) : NULL;
    FOR_EACH (segment, &listing->file.segments) {
        add_segment(listing, segment);
        if (segment != end && segment[1].line == segment->line)
            continue;
        if (segment->line >= first && segment->line <= last)
            put_line(listing, path, segment->line, lines);
        listing->painted.size = listing->plain.size = listing->width = 0;
        listing->starting = 0;
    }
}

void print_source(struct session *session, const char *directory, const struct rows *heat,
                  struct rows *lines)
{
    static const char *const columns[] = {"file", "line", "self_pct", "text"};
    const char *metric = session->metric;
    for (size_t i = 0; i < COUNT_OF(columns); i++)
        rows_add_column(lines, columns[i]);
    for (size_t row = 0; row < rows_count(heat); row++) /* a tracer's detail is in its statements */
        if (same_string(rows_string(heat, row, "metric"), "statements"))
            metric = "statements";

    bool any = false;
    for (size_t row = 0, end; row < rows_count(heat); row = end) {
        int64_t first = INT64_MAX, last = 0;
        end = heat_end_of_file(heat, row);
        for (size_t i = row; i < end; i++) {
            int64_t line = rows_integer(heat, i, "line"),
                    end_line = rows_integer(heat, i, "end_line") ?: line;
            first = rows_integer(heat, i, "is_wanted") && line < first ? line : first;
            last = rows_integer(heat, i, "is_wanted") && end_line > last ? end_line : last;
        }
        if (!last)
            continue;
        any = true;
        AUTO(listing) listing = {session, heat, metric};
        source_file_load(&listing.file, directory, heat, row, end);
        if (listing.file.note)
            say("note: %s: %s", rows_string(heat, row, "file"), listing.file.note);
        list_file(&listing, rows_string(heat, row, "file"), first, last, lines);
    }
    if (!any)
        say("note: the profile does not say where in the source this function is");
}

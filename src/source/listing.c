#include "source/listing.h"

#include "base/sort.h"
#include "source/text.h"

#include <sys/param.h>

/* An expression under this share of the total has the heat of what it is part of. */
enum { WARM_PCT = 1 };

/* A longer run of lines without a cost, as between a function and one that was inlined into it, is
 * left out but for a few lines at each end. */
enum { LONGEST_COLD_RUN = 20, CONTEXT_LINES = 3 };

struct stretch {
    int64_t first, last; /* lines */
};

/* One file on its way into the tables. */
struct listing {
    const struct rows *heat;
    const char *metric, *path;
    struct rows *lines, *pieces;
    VECTOR(struct stretch) wanted; /* in order, and apart */
    struct source_file file;
    bool *begun;        /* by span */
    struct buffer text; /* of the line at hand */
    double starting;    /* the share of the spans that start on it */
};

static void listing_free(struct listing *listing)
{
    source_file_free(&listing->file);
    free(listing->begun);
    free(listing->wanted.items);
    buffer_free(&listing->text);
}

static double share_of(const struct listing *listing, uint32_t span)
{
    return source_span_share(&listing->file, listing->heat, span, listing->metric);
}

static void add_piece(struct listing *listing, const struct segment *segment)
{
    uint32_t warm = segment->span;
    while (warm && share_of(listing, warm) < WARM_PCT)
        warm = listing->file.spans.items[warm].outer;
    rows_add(listing->pieces, value_integer((int64_t)rows_count(listing->lines)));
    rows_add(listing->pieces, value_text(listing->metric));
    rows_add(listing->pieces, warm ? value_real(share_of(listing, warm)) : value_null());
    rows_add(listing->pieces, (struct value){VALUE_TEXT, .text = segment->text});
    buffer_add_text(&listing->text, segment->text);
}

static void add_line(struct listing *listing, uint32_t number)
{
    rows_add(listing->lines, value_text(listing->path));
    rows_add(listing->lines, value_integer(number));
    rows_add(listing->lines, value_real(listing->starting));
    rows_add(listing->lines, value_text(buffer_string(&listing->text)));
}

static void list_file(struct listing *listing)
{
    const struct hot_span *spans = listing->file.spans.items;
    listing->begun = allocate(listing->file.spans.count, sizeof *listing->begun);
    const struct stretch *stretch = listing->wanted.items;
    FOR_EACH (segment, &listing->file.segments) {
        while (segment->line > stretch->last && stretch != vector_last(&listing->wanted))
            stretch++;
        bool is_wanted = segment->line >= stretch->first && segment->line <= stretch->last;
        for (uint32_t span = segment->span; span && !listing->begun[span];
             span = spans[span].outer) {
            listing->begun[span] = true;
            listing->starting += share_of(listing, span);
        }
        if (is_wanted)
            add_piece(listing, segment);
        if (segment != vector_last(&listing->file.segments) && segment[1].line == segment->line)
            continue;
        if (is_wanted)
            add_line(listing, segment->line);
        listing->text.size = 0;
        listing->starting = 0;
    }
}

static int compare_stretches(const void *a, const void *b)
{
    return COMPARE(((const struct stretch *)a)->first, ((const struct stretch *)b)->first);
}

static void join_stretches(struct listing *listing)
{
    struct stretch *kept = listing->wanted.items;
    qsort(kept, listing->wanted.count, sizeof *kept, compare_stretches);
    FOR_EACH (next, &listing->wanted) {
        if (next->first - kept->last - 1 <= LONGEST_COLD_RUN) {
            kept->last = MAX(kept->last, next->last);
        } else {
            kept->last += CONTEXT_LINES;
            *++kept = (struct stretch){next->first - CONTEXT_LINES, next->last};
        }
    }
    listing->wanted.count = (size_t)(kept - listing->wanted.items) + 1;
}

static bool find_wanted_lines(struct listing *listing, size_t first_row, size_t end_row)
{
    for (size_t row = first_row; row < end_row; row++) {
        int64_t line = rows_integer(listing->heat, row, "line");
        if (rows_integer(listing->heat, row, "is_wanted"))
            vector_push(
                &listing->wanted,
                (struct stretch){line, rows_integer(listing->heat, row, "end_line") ?: line});
    }
    if (listing->wanted.count)
        join_stretches(listing);
    return listing->wanted.count;
}

void answer_add_source(struct query *query, const struct rows *heat, struct answer *answer)
{
    struct rows *lines = &answer_add(answer, "source")->rows,
                *pieces = &answer_add(answer, "pieces")->rows;
    rows_add_columns(lines, "file line self_pct text");
    rows_add_columns(pieces, "row metric heat_pct text");
    const char *metric = query->metric;
    for (size_t row = 0; row < rows_count(heat); row++) /* a tracer's detail is in its statements */
        if (same_string(rows_string(heat, row, "metric"), "statements"))
            metric = "statements";

    AUTO(source_tree) tree = source_tree_new(query->request->source, heat);
    bool any = false;
    for (size_t row = 0, end; row < rows_count(heat); row = end) {
        AUTO(listing) listing = {heat, metric, rows_string(heat, row, "file"), lines, pieces};
        end = heat_end_of_file(heat, row);
        if (!find_wanted_lines(&listing, row, end))
            continue;
        any = true;
        source_file_load(&listing.file, &tree, row, end);
        if (listing.file.note)
            note(query->context, "note: %s: %s", listing.path, listing.file.note);
        list_file(&listing);
    }
    if (!any)
        note(query->context, "note: the profile does not say where in the source this function is");
}

/*
 * The text of +RTS -p, -P and -pa. Only the tree is read: the table above it repeats its top rows.
 *
 *     COST CENTRE  MODULE  [SRC]  no.  entries  %time %alloc  %time %alloc  [ticks  bytes]
 */
#include "base/utf8.h"
#include "importers/ghc/ghc.h"
#include "profile/tree.h"

/* In 6.x a number this long fills its column, and touches the module's name. */
enum { NODE_NUMBER_WIDTH = 6 };

struct row {
    size_t depth;
    struct text label, module, source;
    int64_t entries, ticks, bytes;
    double time, alloc, inherited_time, inherited_alloc; /* percentages */
};

/* What of a row's inherited percentages neither it nor its children so far account for. */
struct remainder {
    double time, alloc;
};

struct ghc_text {
    struct ghc_report report;
    bool in_tree, has_counts;
    bool under_hidden;    /* whether the last row lies below a cost centre that has no row */
    size_t source_column; /* in characters; 0 without SRC */
    int64_t stray_line;   /* the first since the tree began that is no row */
    /* What the rows add up to */
    size_t rows;
    int64_t ticks, bytes;
    VECTOR(struct remainder) remainders; /* along the path to the last row */
};

static void ghc_text_free(struct ghc_text *text)
{
    free(text->remainders.items);
    ghc_report_free(&text->report);
}

/* "0.53 secs (533 ticks @ 1000 us, 1 processor)", or "1.00 secs (50 ticks @ 20 ms)" */
static bool parse_total_time(struct text line, struct ghc_totals *totals)
{
    int64_t interval, processors = 1;
    text_take_until(&line, "(");
    if (!text_to_count(text_take_until(&line, " ticks @ "), &totals->ticks) ||
        !text_to_count(text_take_word(&line), &interval))
        return false;
    double unit = text_starts(text_take_word(&line), "ms") ? 1e6 : 1e3;
    if (line.size && (!text_to_count(text_take_word(&line), &processors) || !processors))
        return false;
    totals->tick_nanoseconds = (double)interval * unit / (double)processors;
    return true;
}

static bool read_preamble_line(struct import *import, struct ghc_text *text, struct text line)
{
    struct ghc_totals *totals = &text->report.totals;
    struct text rest = text_trim_start(line);
    if (text_skip(&rest, "total time  ="))
        return parse_total_time(rest, totals) ||
               import_fail(import, "damaged report: cannot read the total time");
    if (text_skip(&rest, "total alloc ="))
        return report_count(text_take_word(&rest), &totals->bytes) ||
               import_fail(import, "damaged report: cannot read the total allocation");
    if (!text_starts(line, "COST CENTRE") || !text_find(line, " entries "))
        return true;
    if (totals->ticks == UNKNOWN || totals->bytes == UNKNOWN)
        return import_fail(import,
                           "damaged report: the totals that come before this tree are missing");
    const char *source = text_find(line, " SRC ");
    text->source_column = source ? (size_t)(source - line.data) + 1 : 0;
    text->has_counts = text_find(line, " ticks ");
    text->in_tree = true;
    ghc_begin(import, &text->report, text->has_counts);
    return true;
}

/* Labels and paths can hold spaces, so SRC goes by its column, unless the row is out of line. */
static struct text drop_source(struct text *line, size_t column)
{
    struct text source = *line;
    for (size_t i = 0; i < column && source.size; i++)
        utf8_take(&source);
    if (!source.size || source.data[-1] != ' ' || source.data[0] == ' ') {
        source = *line;
        text_take_word(&source);
        text_take_word(&source);
    }
    *line = text_between(line->data, source.data);
    return source;
}

static bool parse_row(const struct ghc_text *text, struct text line, struct row *row)
{
    double *percentages[] = {&row->inherited_alloc, &row->inherited_time, &row->alloc, &row->time};
    if (text->has_counts && !(text_to_count(text_drop_word(&line), &row->bytes) &&
                              text_to_count(text_drop_word(&line), &row->ticks)))
        return false;
    for (size_t i = 0; i < COUNT_OF(percentages); i++) {
        struct text word = text_drop_word(&line);
        if (text_only(word, DIGITS) || !report_decimal(word, percentages[i]))
            return false;
    }
    if (!text_to_count(text_drop_word(&line), &row->entries))
        return false;
    size_t digits = text_drop_while(&line, DIGITS).size;
    if (!text_ends(line, " ") && digits >= NODE_NUMBER_WIDTH)
        line.size += digits - NODE_NUMBER_WIDTH;
    else if (!digits || !text_ends(line, " "))
        return false;

    line = text_trim_end(line);
    row->source = text->source_column ? drop_source(&line, text->source_column) : text_of("");
    row->module = text_drop_word(&line);
    row->depth = text_take_while(&line, " ").size;
    row->label = line;
    return line.size && (row->source.size || !text->source_column) &&
           (row->depth == 0) == (text->rows == 0);
}

/* What GHC prints as inherited leaves out all that lies below a hidden cost centre. */
static void add_share(struct import *import, const struct ghc_text *text, struct cost_key key,
                      double self, double inherited)
{
    double percent = (double)import->profile->metrics.items[key.metric].total / 100;
    int64_t inclusive = round_figure(import, (text->rows ? inherited : 100) * percent);
    profile_add_cost(import->profile, OF_FRAME,
                     (struct cost){key, round_figure(import, self * percent),
                                   text->under_hidden ? UNKNOWN : inclusive});
}

/* Each percentage is taken at the end of its rounding that leaves the least to account for. */
static void account_for(struct ghc_text *text, const struct row *row)
{
    const double rounding = 0.0501;
    text->remainders.count = row->depth;
    if (row->depth) {
        vector_last(&text->remainders)->time -= row->inherited_time + rounding;
        vector_last(&text->remainders)->alloc -= row->inherited_alloc + rounding;
    }
    vector_push(&text->remainders,
                (struct remainder){row->inherited_time - row->time - 2 * rounding,
                                   row->inherited_alloc - row->alloc - 2 * rounding});
}

static bool add_row(struct import *import, struct ghc_text *text, const struct row *row)
{
    struct ghc_report *report = &text->report;
    uint32_t function, frame;
    if (!ghc_function(import, row->label, row->module, row->source, &function) ||
        !tree_path_add(import, &report->path, row->depth, function, &frame))
        return false;
    profile_add_cost(import->profile, OF_FRAME,
                     (struct cost){{frame, report->calls}, row->entries, UNKNOWN});
    if (text->has_counts) {
        ghc_add_counts(import, report, frame, row->ticks, row->bytes);
    } else {
        add_share(import, text, (struct cost_key){frame, report->time}, row->time,
                  row->inherited_time);
        add_share(import, text, (struct cost_key){frame, report->alloc}, row->alloc,
                  row->inherited_alloc);
    }
    text->rows++;
    profile_count(import->profile, 0, &text->ticks, row->ticks);
    profile_count(import->profile, 0, &text->bytes, row->bytes);
    account_for(text, row);
    return true;
}

/* Whether this row, or one of those below it, has a cost of its own that it does not inherit. */
static bool fails_to_inherit(const struct ghc_text *text, struct row row, struct text following)
{
    for (size_t top = row.depth; row.inherited_time == 0 && row.inherited_alloc == 0;) {
        if (row.time > 0 || row.alloc > 0)
            return true;
        struct text line = {0};
        while (!line.size && following.size)
            line = text_trim_end(text_take_until(&following, "\n"));
        if (!line.size || !parse_row(text, line, &row) || row.depth <= top)
            break;
    }
    return false;
}

/*
 * Without -pa, five children of MAIN, such as SYSTEM, have no row. What they call keeps its rows
 * and its indent, and so seems to belong to the row before. It is moved up, to stand under MAIN.
 */
static void skip_hidden_parent(struct import *import, struct ghc_text *text, struct row *row)
{
    if (row->depth < 2)
        text->under_hidden = false;
    else if (row->depth == 2 && !text->under_hidden)
        text->under_hidden =
            text->rows == 1 || fails_to_inherit(text, *row, input_peek(import->input, 0));
    row->depth -= text->under_hidden;
}

static bool fail_at_stray_line(struct import *import, const struct ghc_text *text)
{
    import->input->line = text->stray_line;
    return import_fail(
        import,
        "damaged report: this is no whole row; the file is cut short, or two processes wrote it");
}

/* Other output may follow the tree, but nothing may interrupt it. */
static bool read_tree_line(struct import *import, struct ghc_text *text, struct text line)
{
    struct row row = {0};
    if (parse_row(text, line, &row)) {
        skip_hidden_parent(import, text, &row);
        return text->stray_line ? fail_at_stray_line(import, text) : add_row(import, text, &row);
    }
    text->stray_line = text->stray_line ?: import->input->line;
    bool is_cut_row = import->input->unterminated && text->stray_line == import->input->line &&
                      text_starts(line, " ");
    return !is_cut_row || fail_at_stray_line(import, text);
}

static bool rows_add_up(const struct ghc_text *text)
{
    const struct ghc_totals *totals = &text->report.totals;
    if (text->has_counts)
        return text->ticks == totals->ticks && text->bytes == totals->bytes;
    FOR_EACH (remainder, &text->remainders)
        if (remainder->time > 0 || remainder->alloc > 0)
            return false;
    return text->rows;
}

static bool finish(struct import *import, struct ghc_text *text)
{
    if (!text->in_tree)
        return import_fail(import, "damaged report: it ends before its cost-centre tree");
    if (!rows_add_up(text))
        return text->stray_line
                   ? fail_at_stray_line(import, text)
                   : import_fail(import, "damaged report: the rows do not add up to the totals, so "
                                         "it is cut short or has lost some");
    tree_derive_costs(import->profile);
    record_limit_inclusive(import);
    return import_next_profile(import);
}

bool ghc_read_text(struct import *import)
{
    AUTO(ghc_text) text = {0};
    bool started = false, ok = true;
    for (struct text line; ok && report_line(import, &line);) {
        if (text_find(line, GHC_TITLE)) {
            ok = !started || finish(import, &text);
            ghc_text_free(&text);
            text = (struct ghc_text){.report.totals = {UNKNOWN, UNKNOWN, 0}};
            started = true;
        } else if (started) {
            ok = (text.in_tree ? read_tree_line : read_preamble_line)(import, &text, line);
        }
    }
    return ok && finish(import, &text);
}

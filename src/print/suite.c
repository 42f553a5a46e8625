#include "print/suite.h"

#include "compare/tables.h"
#include "print/commits.h"
#include "print/comparison.h"
#include "print/readable.h"
#include "print/results.h"

/* How much a screen shows, and how long each text may be. */
enum { CAUSES_IN_SIGHT = 8, SERIES_IN_SIGHT = 12, HITS_NAMED = 4 };
enum { LONGEST_CAUSE = 120, LONGEST_SERIES = 60, LONGEST_NOTE = 160 };

/* In bytes. GitHub takes 65,536 characters, and the rest is left for the prose around these. */
enum { ROOM_FOR_CAUSES = 9000, ROOM_FOR_SERIES = 38000, ROOM_FOR_FIGURES = 56 };

static const struct column series_layout[] = {
    {"series", NULL, STYLE_PLAIN},
    {"verdict", NULL, STYLE_VERDICT},
    {"net_pct", "net", STYLE_SIGNED_PERCENT},
    {"base_total", "base", STYLE_AMOUNT},
    {"new_total", "new", STYLE_AMOUNT},
    {"headline", "note", STYLE_PLAIN},
    {0},
};

/* "sort +10.2%, json +4.5% and 3 more" */
static void add_hits(struct buffer *line, const struct cause *cause)
{
    for (size_t i = 0; i < cause->count && i < HITS_NAMED; i++) {
        const struct judged *hit = &cause->hits[i];
        buffer_add(line, i ? ", " : "");
        add_shortened(line, text_of(hit->series), LONGEST_SERIES);
        add_what_changed(line, hit);
        buffer_add(line, " ");
        add_percent(line, hit->impact_pct, true);
        if (hit->verdict != cause->hits->verdict)
            buffer_printf(line, " (%s)", verdict_name(hit->verdict));
    }
    if (cause->count > HITS_NAMED)
        buffer_printf(line, " and %zu more", cause->count - HITS_NAMED);
}

static struct rows tabulate(const struct findings *findings)
{
    struct rows table = tabulate_causes(findings, "run build verdict cause series reason");
    for (size_t row = 0; row < findings->causes.count; row++) {
        AUTO(buffer) hits = {0};
        add_hits(&hits, &findings->causes.items[row]);
        rows_set(&table, row, "series", value_text(buffer_string(&hits)));
    }
    return table;
}

static const struct column findings_layout[] = {
    {"run"},
    {"build"},
    {"verdict", NULL, STYLE_VERDICT},
    {"cause", NULL, STYLE_NAME},
    {"series", "impact on each series"},
    {"reason", "accepted because"},
    {0},
};

static void add_markdown_finding(struct buffer *text, const struct cause *cause)
{
    const struct judged *worst = cause->hits;
    AUTO(buffer) hits = {0};
    add_hits(&hits, cause);
    buffer_add(text, "- **");
    add_short_markdown(text, worst->cause, LONGEST_CAUSE);
    buffer_printf(text, "** (%s): ", verdict_name(worst->verdict));
    add_markdown(text, buffer_text(&hits));
    if (worst->reason) {
        buffer_add(text, ". Accepted because: ");
        add_short_markdown(text, worst->reason, LONGEST_NOTE);
    }
    buffer_add(text, "\n");
}

/* Returns how many there was room for. */
static size_t print_markdown_findings(struct answer *answer, const struct findings *findings,
                                      size_t limit)
{
    AUTO(buffer) text = {0};
    size_t row = 0;
    bool is_folded = false;
    for (; row < findings->causes.count && row < limit && text.size < ROOM_FOR_CAUSES; row++) {
        const struct cause *cause = &findings->causes.items[row];
        if (!is_folded && (row == CAUSES_IN_SIGHT || cause->hits->verdict == IMPROVED)) {
            buffer_printf(&text, "%s<details><summary>%s: %zu</summary>\n\n", row ? "\n" : "",
                          row == CAUSES_IN_SIGHT ? "More causes" : "Improvements",
                          findings->causes.count - row);
            is_folded = true;
        }
        add_markdown_finding(&text, cause);
        add_markdown_commits(&text, answer, cause->hits->cause);
    }
    buffer_add(&text, is_folded ? "\n</details>\n\n" : row ? "\n" : "");
    buffer_flush(&text, stdout);
    return row;
}

static void print_findings(const struct printer *printer, struct answer *answer,
                           const struct findings *findings, size_t limit)
{
    AUTO(rows) table = tabulate(findings);
    size_t count = rows_count(&table), printed = count < limit ? count : limit;
    if (printer->format == FORMAT_MARKDOWN) {
        printed = print_markdown_findings(answer, findings, limit);
    } else if (count) {
        putchar('\n');
        print_first_rows(printer, &table, findings_layout, (int64_t)printed);
        print_commits(printer, answer);
    }
    if (printed < count)
        print_note(printer, "And %zu more causes; --format json lists all.", count - printed);
}

static bool has_cause(const struct findings *findings, const char *series)
{
    FOR_EACH (hit, &findings->hits.list)
        if (same_string(hit->series, series) && verdict_is_worse(hit->verdict))
            return true;
    return false;
}

/* Returns how many bytes it takes in Markdown. */
static size_t shorten_cell(struct rows *rows, size_t row, const char *column, size_t width)
{
    AUTO(buffer) cell = {0};
    AUTO(buffer) escaped = {0};
    add_shortened(&cell, text_of(rows_string(rows, row, column)), width);
    add_markdown(&escaped, buffer_text(&cell));
    rows_set(rows, row, column, value_text(cell.size ? buffer_string(&cell) : NULL));
    return escaped.size;
}

/* A series keeps its headline only where no cause explains its verdict. Returns how many of them
 * have room in a comment. */
static size_t word_series(struct rows *series, const struct summary *summaries,
                          const struct findings *findings)
{
    size_t fitting = 0, size = 0;
    for (size_t row = 0; row < rows_count(series); row++) {
        unsigned verdict = summaries[row].verdict;
        if (verdict_is_worse(verdict) ? has_cause(findings, summaries[row].series)
                                      : verdict != REFUSED)
            rows_set(series, row, "headline", value_null());
        size += ROOM_FOR_FIGURES + shorten_cell(series, row, "series", LONGEST_SERIES) +
                shorten_cell(series, row, "headline", LONGEST_NOTE);
        fitting += size <= ROOM_FOR_SERIES;
    }
    return fitting;
}

static void print_range(const struct printer *printer, const struct rows *series, size_t first,
                        size_t end)
{
    AUTO(rows) part = rows_like(series);
    for (size_t row = first; row < end; row++)
        rows_add_row(&part, rows_row(series, row));
    print_rows(printer, &part, series_layout);
}

static void print_series(const struct printer *printer, struct answer *answer,
                         const struct findings *findings, size_t limit)
{
    struct rows *series = answer_rows(answer, "series");
    size_t count = rows_count(series);
    size_t end = word_series(series, answer->comparison->series.items, findings);
    if (printer->format == FORMAT_MARKDOWN) {
        print_range(printer, series, 0, end < SERIES_IN_SIGHT ? end : SERIES_IN_SIGHT);
        putchar('\n');
        if (end > SERIES_IN_SIGHT) {
            printf("<details><summary>More series: %zu</summary>\n\n", count - SERIES_IN_SIGHT);
            print_range(printer, series, SERIES_IN_SIGHT, end);
            puts("\n</details>\n");
        }
    } else {
        end = count < limit ? count : limit;
        putchar('\n');
        print_range(printer, series, 0, end);
    }
    if (end < count)
        print_note(printer, "And %zu more series; --format json lists all.", count - end);
}

void print_suite_diff(const struct printer *printer, struct answer *answer, size_t limit)
{
    const struct summary *summary = &answer->comparison->summary;
    AUTO(findings) findings = findings_of(&answer->comparison->functions, summary->is_inclusive);
    AUTO(buffer) sides = {0};
    add_sides(&sides, summary);
    print_note(printer, "%s", summary->headline);
    print_note(printer, "%s.", buffer_string(&sides));
    print_results(printer, answer->comparison, limit);
    print_findings(printer, answer, &findings, limit);
    print_series(printer, answer, &findings, limit);
}

void print_suite_changes(const struct printer *printer, struct answer *answer, size_t limit)
{
    AUTO(findings) findings = findings_of(&answer->comparison->functions, false);
    AUTO(rows) table = tabulate(&findings);
    size_t count = rows_count(&table);
    rows_keep_last(&table, limit);
    if (count)
        print_rows(printer, &table, findings_layout);
    else
        print_note(printer, "No lasting rise or fall in any series of %s.", answer->runs_name);
    if (count > limit)
        print_note(printer, "And %zu earlier; -n 0 lists all.", count - limit);
    print_commits(printer, answer);
}

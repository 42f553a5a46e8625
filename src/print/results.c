#include "print/results.h"

#include "compare/tables.h"
#include "print/readable.h"

enum { FEW_RESULTS = 6 };
/* In bytes of a comment. See suite.c. */
enum { ROOM_FOR_RESULTS = 7000, ROOM_FOR_FIGURES = 90 };

static const struct column results_layout[] = {
    {"verdict", NULL, STYLE_VERDICT},
    {"delta_pct", "change", STYLE_SIGNED_PERCENT},
    {"low_pct", "from", STYLE_SIGNED_PERCENT},
    {"high_pct", "to", STYLE_SIGNED_PERCENT},
    {"base_value", "base", STYLE_AMOUNT},
    {"new_value", "new", STYLE_AMOUNT},
    {"measure", NULL, STYLE_PLAIN},
    {"series", NULL, STYLE_PLAIN},
    {"benchmark", NULL, STYLE_PLAIN},
    {"reason", "accepted because", STYLE_PLAIN},
    {0},
};

static size_t size_in_comment(const struct judged_result *result)
{
    AUTO(buffer) text = {0};
    const char *cells[] = {result->series, result->benchmark, result->measure, result->reason};
    for (size_t i = 0; i < COUNT_OF(cells); i++)
        add_markdown(&text, text_of(cells[i]));
    return ROOM_FOR_FIGURES + text.size;
}

void print_results(const struct printer *printer, const struct comparison *comparison, size_t limit)
{
    size_t count = comparison->results.list.count, size = 0;
    bool is_markdown = printer->format == FORMAT_MARKDOWN;
    AUTO(judged_results) shown = {0};
    FOR_EACH (result, &comparison->results.list) {
        if (shown.list.count == limit ||
            (result->verdict == UNCHANGED && count > FEW_RESULTS && limit != SIZE_MAX))
            continue;
        if (is_markdown && size + size_in_comment(result) > ROOM_FOR_RESULTS)
            continue;
        size += size_in_comment(result);
        vector_push(&shown.list, *result);
        if (comparison->summary.series)
            vector_last(&shown.list)->series = NULL;
    }
    AUTO(rows) table = tabulate_results(&shown, RESULTS_COLUMNS);
    if (shown.list.count) {
        fputs(is_markdown ? "" : "\n", stdout);
        print_rows(printer, &table, results_layout);
        fputs(is_markdown ? "\n" : "", stdout);
    }
    if (count > shown.list.count)
        print_note(printer,
                   shown.list.count ? "And %zu more results; --format json lists all."
                                    : "%zu results are unchanged; -n 0 lists them.",
                   count - shown.list.count);
}

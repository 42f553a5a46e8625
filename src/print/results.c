#include "print/results.h"

#include "compare/tables.h"

enum { FEW_RESULTS = 6 };

static const struct column results_layout[] = {
    {"verdict", NULL, STYLE_VERDICT},
    {"delta_pct", "change", STYLE_SIGNED_PERCENT},
    {"low_pct", "from", STYLE_SIGNED_PERCENT},
    {"high_pct", "to", STYLE_SIGNED_PERCENT},
    {"base_value", "base", STYLE_AMOUNT},
    {"new_value", "new", STYLE_AMOUNT},
    {"measure", NULL, STYLE_PLAIN},
    {"series", NULL, STYLE_PLAIN},
    {"benchmark", NULL, STYLE_NAME},
    {"reason", "accepted because", STYLE_PLAIN},
    {0},
};

void print_results(const struct printer *printer, const struct comparison *comparison, size_t limit)
{
    size_t count = comparison->results.list.count;
    AUTO(judged_results) shown = {0};
    FOR_EACH (result, &comparison->results.list) {
        if (shown.list.count == limit ||
            (result->verdict == UNCHANGED && count > FEW_RESULTS && limit != SIZE_MAX))
            continue;
        vector_push(&shown.list, *result);
        if (comparison->summary.series)
            vector_last(&shown.list)->series = NULL;
    }
    AUTO(rows) table = tabulate_results(&shown, RESULTS_COLUMNS);
    if (shown.list.count) {
        putchar('\n');
        print_rows(printer, &table, results_layout);
    }
    if (count > shown.list.count)
        print_note(printer,
                   shown.list.count ? "And %zu more results; -n 0 lists all."
                                    : "%zu results are unchanged; -n 0 lists them.",
                   count - shown.list.count);
}

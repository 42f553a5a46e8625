#include "compare/suite_summary.h"

#include "base/sort.h"
#include "compare/headline.h"

#include <math.h>

/* What can be said of a series, in the order in which they are listed. */
static const char *const series_verdicts[] = {"regressed", "refused",   "missing", "suspect",
                                              "accepted",  "unchanged", "added",   "improved"};

static size_t rank_of(const struct rows *series, size_t row)
{
    size_t rank = 0;
    while (!same_string(series_verdicts[rank], rows_string(series, row, "verdict")))
        rank++;
    return rank;
}

static int worst_first(const void *series, uint32_t a, uint32_t b)
{
    return COMPARE(rank_of(series, a), rank_of(series, b))
               ?: COMPARE(rows_real(series, b, "net_pct"), rows_real(series, a, "net_pct"))
               ?: strcmp(rows_string(series, a, "series"), rows_string(series, b, "series"));
}

struct rows series_worst_first(const struct rows *series)
{
    return rows_sorted(series, worst_first);
}

/* How the series' figures become the suite's. Those that are null are left out. */
enum combination { IF_ALIKE, SUM, LEAST, MOST, GEOMETRIC_MEAN };

static struct value combine(const struct rows *summaries, const char *column, enum combination how)
{
    struct value first = value_null();
    double sum = 0, least = INFINITY, most = -INFINITY, growth = 0, count = 0;
    for (size_t row = 0; row < rows_count(summaries); row++) {
        struct value value = rows_get(summaries, row, column);
        double figure = value_as_real(value);
        first = row ? first : value;
        if (how == IF_ALIKE && !same_string(value_as_string(value), value_as_string(first)))
            return value_null();
        if (value.type == VALUE_NULL)
            continue;
        sum += figure;
        least = fmin(least, figure);
        most = fmax(most, figure);
        growth += log1p(figure / 100);
        count++;
    }
    if (how == IF_ALIKE || count == 0)
        return first;
    if (how == GEOMETRIC_MEAN)
        return value_finite(100 * expm1(growth / count));
    return how == SUM ? value_rounded(sum) : value_real(how == LEAST ? least : most);
}

static void combine_summaries(const struct rows *summaries, struct rows *summary)
{
    static const char *const columns[] = {
        [IF_ALIKE] = "metric unit kind normalize cost",
        [SUM] = "base_runs new_runs edited regressed suspect accepted improved moved added removed",
        [LEAST] = "overlap_pct",
        [MOST] = "stale_pct detectable_pct",
        [GEOMETRIC_MEAN] = "total_pct net_pct"};
    for (enum combination how = IF_ALIKE; how <= GEOMETRIC_MEAN; how++) {
        AUTO(rows) named = {0};
        rows_add_columns(&named, columns[how]);
        FOR_EACH (column, &named.columns)
            rows_set(summary, 0, *column, combine(summaries, *column, how));
    }
    rows_set(summary, 0, "thin",
             value_integer(value_as_integer(combine(summaries, "thin", SUM)) > 0));
}

size_t count_verdict(const struct rows *series, const char *verdict)
{
    size_t count = 0;
    for (size_t row = 0; row < rows_count(series); row++)
        count += same_string(rows_string(series, row, "verdict"), verdict);
    return count;
}

static void add_suite_headline(struct buffer *headline, const struct rows *series,
                               const struct rows *summaries, const struct rows *summary)
{
    struct value net = rows_get(summary, 0, "net_pct");
    int64_t thin = value_as_integer(combine(summaries, "thin", SUM));
    if (net.type != VALUE_NULL) {
        add_net_in_words(headline, net.real, rows_string(summary, 0, "metric"),
                         rows_string(summary, 0, "unit"), thin);
        buffer_add(headline, ", as a geometric mean. ");
    }
    buffer_printf(headline, "Of %zu series", rows_count(series));
    const char *separator = ":";
    for (size_t rank = 0; rank < COUNT_OF(series_verdicts); rank++) {
        size_t count = count_verdict(series, series_verdicts[rank]);
        if (!count)
            continue;
        buffer_printf(headline, "%s %zu %s", separator, count, series_verdicts[rank]);
        separator = ",";
    }
    buffer_add(headline, ".");
    if (thin)
        buffer_printf(headline, " %d had too little data for a verdict.", (int)thin);
}

static const char *verdict_of_suite(const struct rows *series)
{
    const char *worst = rows_string(series, 0, "verdict");
    return same_string(worst, "unchanged") && count_verdict(series, "improved") ? "improved"
                                                                                : worst;
}

void summarize_suite(const struct query *whole, const struct rows *series,
                     const struct rows *summaries, struct rows *summary)
{
    AUTO(buffer) headline = {0};
    rows_add_columns(summary, SUMMARY_COLUMNS);
    rows_add_nulls(summary);
    if (rows_count(summaries))
        combine_summaries(summaries, summary);
    rows_set(summary, 0, "verdict", value_text(verdict_of_suite(series)));
    rows_set(summary, 0, "base", value_text(whole->request->base));
    rows_set(summary, 0, "new", value_text(whole->request->runs));
    rows_set(summary, 0, "base_build", value_text(runs_build(&whole->base)));
    rows_set(summary, 0, "new_build", value_text(runs_build(&whole->runs)));
    add_suite_headline(&headline, series, summaries, summary);
    rows_set(summary, 0, "headline", value_text(buffer_string(&headline)));
}

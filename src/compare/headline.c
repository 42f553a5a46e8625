#include "compare/headline.h"

#include <math.h>

/* A change of the total that deserves a word although it is no change on equal work, in percent. */
enum { NOTABLE_TOTAL = 10 };

static void add_size(struct buffer *words, double percent)
{
    buffer_printf(words, "%.*f%%", fabs(percent) < 0.995 ? 2 : 1, fabs(percent));
}

void add_net_in_words(struct buffer *words, double net_pct, const char *metric, const char *unit,
                      bool is_thin)
{
    buffer_add(words, is_thin ? "Perhaps " : "");
    if (fabs(net_pct) < 0.005) {
        buffer_add(words, is_thin ? "no change" : "No change");
    } else {
        add_size(words, net_pct);
        if (same_string(unit, "bytes"))
            buffer_printf(words, " %s %s", net_pct > 0 ? "more" : "less", metric);
        else
            buffer_add(words, net_pct > 0 ? " slower" : " faster");
    }
    buffer_add(words, " on equal work");
}

static void add_worst_cause(struct buffer *headline, const struct rows *summary,
                            const struct rows *functions)
{
    const char *verdict = rows_string(functions, 0, "verdict"), *cause = NULL;
    double impact = 0;
    bool has_others = false, is_sure = verdict_named(verdict) == REGRESSED;
    for (size_t row = 0; same_string(rows_string(functions, row, "verdict"), verdict); row++)
        cause = cause ?: rows_string(functions, row, "cause");
    for (size_t row = 0; same_string(rows_string(functions, row, "verdict"), verdict); row++) {
        bool same = same_string(rows_string(functions, row, "cause"), cause);
        impact += same ? rows_real(functions, row, "impact_pct") : 0;
        has_others |= !same;
    }
    buffer_printf(headline, "%s: %s ", is_sure ? "Regressed" : "Suspect",
                  cause ?: "code without symbols");
    const char *metric = rows_string(summary, 0, "metric");
    if (same_string(rows_string(summary, 0, "cost"), "inclusive")) { /* which do not add up */
        buffer_printf(headline, "takes more %s, with all that it calls.", metric);
        return;
    }
    buffer_add(headline, is_sure ? "adds " : "may add ");
    add_size(headline, impact);
    buffer_printf(headline, " to total %s%s.", metric,
                  has_others ? ", and it is not the only cause" : "");
}

static void add_all_clear(struct buffer *headline, const struct rows *summary, bool is_narrowed)
{
    buffer_add(headline, rows_integer(summary, 0, "improved")
                             ? "No regression, and some functions improved."
                             : "No regression.");
    double total = rows_real(summary, 0, "total_pct");
    if (fabs(total - rows_real(summary, 0, "net_pct")) >= NOTABLE_TOTAL) {
        buffer_printf(headline, " Total %s went %s %.1f%%, ", rows_string(summary, 0, "metric"),
                      total > 0 ? "up" : "down", fabs(total));
        if (is_narrowed)
            buffer_add(headline, "for the whole run.");
        else if (same_string(rows_string(summary, 0, "normalize"), "none"))
            buffer_add(headline, "which these runs cannot tell from noise or from other input.");
        else
            buffer_printf(headline, "as with %s work.", total > 0 ? "more" : "less");
    }
    if (rows_get(summary, 0, "detectable_pct").type == VALUE_NULL)
        return;
    buffer_add(headline, " A rise of ");
    add_size(headline, rows_real(summary, 0, "detectable_pct"));
    buffer_add(headline, " of the total in a typical hot function would have been found.");
}

void add_headline(struct buffer *headline, const struct rows *summary, const struct rows *functions,
                  bool is_narrowed)
{
    bool is_thin = rows_integer(summary, 0, "thin");
    struct value net = rows_get(summary, 0, "net_pct");
    if (is_thin && !verdict_is_worse(rows_string(summary, 0, "verdict"))) {
        buffer_add(headline, "Too little data to tell: no function stands out, but no rise could "
                             "have been called a regression.");
        return;
    }
    if (rows_real(summary, 0, "detectable_pct") >= 100 &&
        verdict_named(rows_string(summary, 0, "verdict")) == UNCHANGED) {
        buffer_add(headline, "Too little data to tell: no function stands out, but a typical hot "
                             "one could have doubled the total unseen.");
        return;
    }
    if (net.type != VALUE_NULL) {
        add_net_in_words(headline, net.real, rows_string(summary, 0, "metric"),
                         rows_string(summary, 0, "unit"), is_thin);
        buffer_add(headline, ". ");
    }
    if (verdict_is_worse(rows_string(functions, 0, "verdict")))
        add_worst_cause(headline, summary, functions);
    else if (verdict_is_worse(rows_string(summary, 0, "verdict")))
        buffer_add(headline,
                   "Regressed: the rise is spread thinly, with no one function to blame.");
    else if (verdict_named(rows_string(summary, 0, "verdict")) == ACCEPTED)
        buffer_add(headline, "No regression but what was accepted.");
    else
        add_all_clear(headline, summary, is_narrowed);
}

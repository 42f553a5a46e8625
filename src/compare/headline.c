#include "compare/headline.h"

#include <math.h>

/* A change of the total that deserves a word although it is no change on equal work, in percent. */
enum { NOTABLE_TOTAL = 10 };

static void add_size(struct buffer *words, double percent)
{
    buffer_printf(words, "%.*f%%", fabs(percent) < 0.995 ? 2 : 1, fabs(percent));
}

void add_net_in_words(struct buffer *words, const struct summary *summary)
{
    double net_pct = summary->net_pct;
    bool is_thin = summary->thin > 0;
    buffer_add(words, is_thin ? "Perhaps " : "");
    if (fabs(net_pct) < 0.005) {
        buffer_add(words, is_thin ? "no change" : "No change");
    } else {
        add_size(words, net_pct);
        if (same_string(summary->unit, "bytes"))
            buffer_printf(words, " %s %s", net_pct > 0 ? "more" : "less", summary->metric);
        else
            buffer_add(words, net_pct > 0 ? " slower" : " faster");
    }
    buffer_add(words, " on equal work");
}

static void add_worst_cause(struct buffer *headline, const struct summary *summary,
                            const struct judged_list *functions)
{
    enum verdict verdict = judged_worst(functions);
    const char *cause = NULL;
    double impact = 0;
    bool has_others = false, is_sure = verdict == REGRESSED;
    FOR_EACH (judged, &functions->list)
        if (judged->verdict == verdict)
            cause = cause ?: judged->cause;
    FOR_EACH (judged, &functions->list) {
        if (judged->verdict == verdict && same_string(judged->cause, cause))
            impact += judged->impact_pct;
        else
            has_others |= judged->verdict == verdict;
    }
    buffer_printf(headline, "%s: %s ", is_sure ? "Regressed" : "Suspect",
                  cause ?: "code without symbols");
    const char *metric = summary->metric;
    if (summary->is_inclusive) { /* which do not add up */
        buffer_printf(headline, "takes more %s, with all that it calls.", metric);
        return;
    }
    buffer_add(headline, is_sure ? "adds " : "may add ");
    add_size(headline, impact);
    buffer_printf(headline, " to total %s%s.", metric,
                  has_others ? ", and it is not the only cause" : "");
}

static void add_all_clear(struct buffer *headline, const struct summary *summary, bool is_narrowed)
{
    buffer_add(headline, summary->counts[IMPROVED] > 0
                             ? "No regression, and some functions improved."
                             : "No regression.");
    double total = summary->total_pct;
    if (fabs(total - known_or_zero(summary->net_pct)) >= NOTABLE_TOTAL) {
        buffer_printf(headline, " Total %s went %s %.1f%%, ", summary->metric,
                      total > 0 ? "up" : "down", fabs(total));
        if (is_narrowed)
            buffer_add(headline, "for the whole run.");
        else if (!summary->is_scaled)
            buffer_add(headline, "which these runs cannot tell from noise or from other input.");
        else
            buffer_printf(headline, "as with %s work.", total > 0 ? "more" : "less");
    }
    if (isnan(summary->detectable_pct))
        return;
    buffer_add(headline, " A rise of ");
    add_size(headline, summary->detectable_pct);
    buffer_add(headline, " of the total in a typical hot function would have been found.");
}

void add_headline(struct buffer *headline, const struct comparison *comparison, bool is_narrowed)
{
    const struct summary *summary = &comparison->summary;
    const struct judged_list *functions = &comparison->functions;
    if (summary->thin > 0 && !verdict_is_worse(summary->verdict)) {
        buffer_add(headline, "Too little data to tell: no function stands out, but no rise could "
                             "have been called a regression.");
        return;
    }
    if (summary->detectable_pct >= 100 && summary->verdict == UNCHANGED) {
        buffer_add(headline, "Too little data to tell: no function stands out, but a typical hot "
                             "one could have doubled the total unseen.");
        return;
    }
    if (!isnan(summary->net_pct)) {
        add_net_in_words(headline, summary);
        buffer_add(headline, ". ");
    }
    if (verdict_is_worse(judged_worst(functions)))
        add_worst_cause(headline, summary, functions);
    else if (verdict_is_worse(summary->verdict))
        buffer_add(headline,
                   "Regressed: the rise is spread thinly, with no one function to blame.");
    else if (summary->verdict == ACCEPTED)
        buffer_add(headline, "No regression but what was accepted.");
    else
        add_all_clear(headline, summary, is_narrowed);
}

#include "compare/headline.h"

#include "compare/findings.h"

#include <math.h>

/* Less than this is written as 0.00%. */
#define UNSEEN 0.005

static void add_size(struct buffer *words, const char *before, double percent)
{
    AUTO(buffer) size = {0};
    buffer_printf(&size, "%.*f%%", fabs(percent) < 0.995 ? 2 : 1, fabs(percent));
    buffer_add(words, before);
    buffer_add(words, isfinite(percent) ? buffer_string(&size) : "infinitely");
}

static void add_change(struct buffer *words, const char *before, double percent)
{
    buffer_add(words, before);
    add_size(words, percent <= -UNSEEN ? "-" : "+", percent);
}

void add_net_in_words(struct buffer *words, const struct summary *summary)
{
    const struct net *net = &summary->net;
    bool is_thin = summary->thin > 0 && !summary->is_timed;
    if (fabs(net->all) < UNSEEN) {
        buffer_add(words, is_thin ? "Perhaps no change" : "No change");
    } else if (isinf(net->all)) {
        buffer_add(words, "Up from nothing");
    } else {
        add_size(words, is_thin ? "Perhaps " : "", net->all);
        if (same_string(summary->unit, "bytes"))
            buffer_printf(words, " %s %s", net->all > 0 ? "more" : "less", summary->metric);
        else
            buffer_add(words, net->all > 0 ? " slower" : " faster");
    }
    if (!summary->is_timed && same_string(summary->workload, workload_names[WORKLOAD_DIFFERS]))
        buffer_add(words, " on equal work");
    if (net->high - net->low >= UNSEEN && isfinite(net->high)) {
        add_change(words, " (", net->low);
        add_change(words, " to ", net->high);
        buffer_add(words, ")");
    }
}

/* All that the net leaves out, or that does not count against the build. */
static void add_net(struct buffer *headline, const struct summary *summary)
{
    const struct net *net = &summary->net;
    add_net_in_words(headline, summary);
    buffer_add(headline, summary->is_narrowed ? " within the scope" : "");
    if (fabs(net->accepted) >= UNSEEN) {
        add_change(headline, ", of which ", net->accepted);
        buffer_add(headline, " is accepted");
    }
    if (fabs(net->ignored) >= UNSEEN) {
        add_change(headline, ", without ", net->ignored);
        buffer_add(headline, " that is ignored");
    }
    if (!summary->is_timed && fabs(summary->total_pct - net->all) >= 10 * UNSEEN) {
        buffer_printf(headline, "; %stotal %s", summary->is_narrowed ? "the whole run's " : "",
                      summary->metric);
        add_change(headline, " as measured is ", summary->total_pct);
    }
    buffer_add(headline, summary->is_partial ? ". Some input of the new side was skipped. " : ". ");
}

static void add_worst_cause(struct buffer *headline, const struct summary *summary,
                            const struct judged_list *functions)
{
    enum verdict verdict = judged_worst(functions);
    AUTO(findings) findings = findings_of(functions, summary->is_inclusive);
    const struct judged *worst = findings.causes.items[0].hits;
    bool has_others =
        findings.causes.count > 1 && findings.causes.items[1].hits->verdict == verdict;
    buffer_add(headline, !summary->net.may_be_slower ? "The whole is no slower, but "
                         : verdict == REGRESSED      ? "Regressed: "
                                                     : "Suspect: ");
    buffer_add(headline, worst->cause ?: "code without symbols");
    if (summary->is_inclusive || !isfinite(worst->impact_pct)) { /* which do not add up */
        buffer_printf(headline,
                      summary->is_inclusive ? " takes more %s, with all that it calls."
                                            : " adds to total %s.",
                      summary->metric);
        return;
    }
    if (summary->is_timed) {
        buffer_printf(headline, " %s %.*f points%s.",
                      verdict == REGRESSED ? "accounts for" : "may account for",
                      worst->impact_pct < 10, worst->impact_pct,
                      has_others ? ", and it is not the only cause" : "");
        return;
    }
    add_size(headline, verdict == REGRESSED ? " adds " : " may add ", worst->impact_pct);
    buffer_printf(headline, " to total %s%s.", summary->metric,
                  has_others ? ", and it is not the only cause" : "");
}

static void add_all_clear(struct buffer *headline, const struct summary *summary)
{
    if (summary->verdict == ACCEPTED) {
        buffer_add(headline, "No regression but what was accepted.");
    } else if (summary->is_timed) {
        buffer_add(headline, "No regression.");
    } else if (summary->thin > 0) {
        buffer_add(headline,
                   "No function stands out, but one run a side shows only large changes.");
    } else if (summary->detectable_pct >= 100) {
        buffer_add(headline,
                   "Too little data to tell: a hot function could have doubled the total unseen.");
    } else if (summary->net.is_slower) {
        buffer_add(headline, "The rise is under the floors.");
    } else {
        buffer_add(headline, summary->counts[IMPROVED] > 0
                                 ? "No regression, and some functions improved."
                                 : "No regression.");
        if (isnan(summary->detectable_pct))
            return;
        add_size(headline, " A rise of ", summary->detectable_pct);
        buffer_add(headline, " of the total in a typical hot function would have been found.");
    }
}

static void add_result(struct buffer *headline, const struct judged_result *result)
{
    bool is_wall = same_string(result->measure, "wall");
    if (result->verdict == MISSING) {
        buffer_printf(headline, "%s is missing from the new side",
                      result->benchmark ?: result->measure);
        return;
    }
    if (is_wall)
        buffer_printf(headline, "%s is ", result->benchmark ?: "The benchmark");
    else
        buffer_printf(headline, "%s%s%s is ", result->measure, result->benchmark ? " of " : "",
                      result->benchmark ?: "");
    add_size(headline, result->verdict == SUSPECT ? "perhaps " : "", result->delta_pct);
    buffer_add(headline, is_wall ? " slower" : " higher");
    if (result->high_pct - result->low_pct >= 10 * UNSEEN) {
        add_change(headline, " (", result->low_pct);
        add_change(headline, " to ", result->high_pct);
        buffer_add(headline, ")");
    }
}

/* Returns whether that has also told the net. */
static bool add_worst_result(struct buffer *headline, const struct judged_results *results)
{
    size_t bad = 0, times = 0;
    FOR_EACH (result, &results->list) {
        bad += verdict_is_worse(result->verdict) || result->verdict == MISSING;
        times += is_time_for_one(result);
    }
    if (!bad)
        return false;
    const struct judged_result *worst = results->list.items;
    add_result(headline, worst);
    if (worst->verdict == SUSPECT && results->is_other_machine)
        buffer_add(headline, ", but the sides ran on different machines");
    if (bad > 1)
        buffer_printf(headline, ", and %zu more result%s worse or missing", bad - 1,
                      bad > 2 ? "s are" : " is");
    buffer_add(headline, ". ");
    return times == 1 && is_time_for_one(worst);
}

/* Where results or other profiles have spoken, the net must say what it is of. */
static void add_subject(struct buffer *headline, const struct comparison *comparison)
{
    size_t times = 0;
    FOR_EACH (result, &comparison->results.list)
        times += is_time_for_one(result);
    if (comparison->summary.is_timed && times > 1)
        buffer_printf(headline, "Mean of %zu benchmarks: ", times);
    else if (headline->size)
        buffer_printf(headline, "In %s: ",
                      comparison->summary.is_timed ? "time" : comparison->summary.metric);
}

void add_headline(struct buffer *headline, const struct comparison *comparison)
{
    const struct summary *summary = &comparison->summary;
    bool is_worse = verdict_is_worse(summary->verdict);
    bool has_told_net = add_worst_result(headline, &comparison->results) && summary->is_timed;
    bool is_all_clear = !headline->size;
    if (!has_told_net && !isnan(summary->net.all)) {
        add_subject(headline, comparison);
        add_net(headline, summary);
    }
    enum verdict worst = judged_worst(&comparison->functions);
    if (verdict_is_worse(worst) && worst <= summary->net.spread_verdict)
        add_worst_cause(headline, summary, &comparison->functions);
    else if (verdict_is_worse(summary->net.spread_verdict))
        buffer_printf(headline, "%s: the rise is spread thinly, with no one function to blame.",
                      summary->net.spread_verdict == REGRESSED ? "Regressed" : "Suspect");
    else if (is_all_clear)
        add_all_clear(headline, summary);
    if (is_worse && is_all_clear &&
        same_string(summary->workload, workload_names[WORKLOAD_UNKNOWN]) &&
        summary->overlap_pct >= 100 - summary->net.all / 4)
        buffer_add(headline, " If the new side only did more work, give --workload varies.");
}

/* diff: what changed between two builds, or within one function of them. */
#include "query/ops/diff.h"

#include "compare/comparing.h"
#include "compare/findings.h"
#include "compare/gate.h"
#include "compare/suite.h"
#include "source/commits.h"

#include <fnmatch.h>

bool diff_series(struct query *query, struct comparison *comparison, bool *fails)
{
    bool is_of_function = query->request->function;
    if (!query_prepare(
            query, (struct needs){
                       .parts = PART_CALLS |
                                (is_of_function || query->request->repository ? PART_PLACES : 0)}))
        return false;
    struct compare_options rules = gate_rules(query);
    rules.all |= is_of_function;
    if (!query_compare(query, &query->base, &query->runs, &rules, comparison) ||
        !gate_check_total(query, &comparison->summary, fails))
        return false;
    *fails |= !is_of_function && gate_fails(query, &comparison->summary, comparison->is_slower);
    return true;
}

/* A set stands for its runs of any series, but one benchmark's baseline is not another's. */
static bool check_base_series(struct query *query)
{
    const char *asked = query->context->series, *text = query->request->base;
    const struct run *base = query->base.list.items, *new = query->runs.list.items;
    return !asked || !base || strchr(text, '/') || !fnmatch(asked, base->series, FNM_NOESCAPE) ||
           (new &&same_string(new->series, base->series)) ||
           fail(query->error,
                "%s has no run of the series %s. To compare with its runs of %s all the same, "
                "write %s/%s",
                text, asked, base->series, base->series, text);
}

static bool diff_pair(struct query *query, struct answer *answer)
{
    AUTO(comparison) comparison = {0};
    if (!diff_series(query, &comparison, &answer->fails_gate))
        return false;
    diff_add_series(&answer_add(answer, "series")->rows, vector_last(&query->runs.list)->series,
                    &comparison.summary);
    answer_add(answer, "summary")->rows = rows_take(&comparison.summary);
    answer_add(answer, "functions")->rows = rows_take(&comparison.functions);
    answer_add(answer, "edited_functions")->rows = rows_take(&comparison.edited);
    if (query->request->function && !diff_function(query, &comparison.renames, answer))
        return false;
    answer->fails_gate |= gate_fails(query, answer_rows(answer, "functions"), comparison.is_slower);
    return true;
}

static bool answer_diff(struct query *query, struct answer *answer)
{
    const struct request *request = query->request;
    if (!query_resolve(query, (struct needs){.any_series = true}) || !check_base_series(query) ||
        !(query_is_of_suite(query) ? diff_suite : diff_pair)(query, answer) ||
        !answer_add_commits(query, answer_rows(answer, "functions"), answer))
        return false;
    struct rows *findings = &answer_add(answer, "findings")->rows;
    *findings = findings_of(answer_rows(answer, "functions"), false, request->inclusive);
    answer_add(answer, "causes")->rows =
        findings_folded(findings, answer_rows(answer, "functions"));
    answer_keep_first(answer_table(answer, "functions"), request->function ? 0 : request->limit);
    answer_keep_first(answer_table(answer, "edited_functions"), request->limit);
    answer_keep_first(answer_table(answer, "causes"), request->limit);
    return true;
}

const struct operation diff_operation = {
    .name = "diff",
    .operands = {OPERAND_BASE, OPERAND_RUNS},
    .needed_operands = 2,
    .table = "functions",
    .columns = DIFF_COLUMNS,
    .add_options = request_add_diff_options,
    .answer = answer_diff,
};

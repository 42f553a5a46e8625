/* diff: what changed between two builds, or within one function of them. */
#include "query/ops/diff.h"

#include "compare/commits.h"
#include "compare/gate.h"
#include "compare/suite.h"
#include "compare/tables.h"

#include <fnmatch.h>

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
    struct comparison *comparison = answer->comparison;
    if (!diff_series(query, comparison, &answer->fails_gate) ||
        (query->request->function && !diff_function(query, answer)))
        return false;
    vector_push(&comparison->series, comparison->summary);
    answer->fails_gate |=
        query->request->function &&
        gate_fails(query, judged_worst(&comparison->functions), &comparison->summary.net);
    return true;
}

static void add_table(struct answer *answer, const char *name, struct rows rows, int64_t limit)
{
    struct answer_table *table = answer_add(answer, name);
    table->rows = rows;
    answer_keep_first(table, limit);
}

static bool answer_diff(struct query *query, struct answer *answer)
{
    const struct request *request = query->request;
    struct comparison *found = answer_add_comparison(answer);
    if (!query_resolve(query, (struct needs){.any_series = true}) || !check_base_series(query) ||
        !(query_is_of_suite(query) ? diff_suite : diff_pair)(query, answer) ||
        !find_commits(query, &found->functions, &answer_add(answer, "commits")->rows))
        return false;
    AUTO(findings) findings = findings_of(&found->functions, query->request->inclusive);
    add_table(answer, "summary", tabulate_summaries(&found->summary, 1, SUMMARY_COLUMNS), 0);
    add_table(answer, "series",
              tabulate_summaries(found->series.items, found->series.count, SERIES_COLUMNS), 0);
    add_table(answer, "functions",
              tabulate_judged(&found->functions, with_commits(query, DIFF_COLUMNS)),
              request->function ? 0 : request->limit);
    add_table(answer, "edited_functions", tabulate_judged(&found->edited, EDITED_COLUMNS),
              request->limit);
    add_table(answer, "causes", tabulate_causes(&findings, with_commits(query, CAUSES_COLUMNS)),
              request->limit);
    add_table(answer, "results", tabulate_results(&found->results, RESULTS_COLUMNS),
              request->limit);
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

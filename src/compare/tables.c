#include "compare/tables.h"

#include "base/fatal.h"
#include "base/json.h"

#include <math.h>

/* The last three are doubles. AS_FLAG gives 1 for any but 0. */
enum field_kind { AS_TEXT, AS_JSON, AS_VERDICT, AS_REAL, AS_WHOLE, AS_FLAG };

struct field {
    const char *column;
    enum field_kind kind;
    size_t offset;
};

#define JUDGED(member) offsetof(struct judged, member)
#define RESULT(member) offsetof(struct judged_result, member)
#define SUMMARY(member) offsetof(struct summary, member)

static const struct field judged_fields[] = {
    {"function", AS_TEXT, JUDGED(function)},
    {"symbol", AS_TEXT, JUDGED(symbol)},
    {"module", AS_TEXT, JUDGED(module)},
    {"series", AS_TEXT, JUDGED(series)},
    {"verdict", AS_VERDICT, JUDGED(verdict)},
    {"base_value", AS_WHOLE, JUDGED(base_value)},
    {"new_value", AS_WHOLE, JUDGED(new_value)},
    {"before", AS_WHOLE, JUDGED(base_value)},
    {"after", AS_WHOLE, JUDGED(new_value)},
    {"delta", AS_WHOLE, JUDGED(delta)},
    {"delta_pct", AS_REAL, JUDGED(delta_pct)},
    {"base_pct", AS_REAL, JUDGED(base_pct)},
    {"impact_pct", AS_REAL, JUDGED(impact_pct)},
    {"z", AS_REAL, JUDGED(z)},
    {"edited", AS_FLAG, JUDGED(edited)},
    {"cause", AS_TEXT, JUDGED(cause)},
    {"counterpart", AS_TEXT, JUDGED(counterpart)},
    {"cost", AS_TEXT, JUDGED(cost)},
    {"metric", AS_TEXT, JUDGED(metric)},
    {"measure", AS_TEXT, JUDGED(measure)},
    {"unit", AS_TEXT, JUDGED(unit)},
    {"reason", AS_TEXT, JUDGED(reason)},
    {"accepted_at", AS_TEXT, JUDGED(accepted_at)},
    {"commits", AS_JSON, JUDGED(commits)},
    {"symptoms", AS_WHOLE, JUDGED(symptoms)},
    {"run", AS_TEXT, JUDGED(run)},
    {"build", AS_TEXT, JUDGED(build)},
    {"taken_at", AS_TEXT, JUDGED(taken_at)},
    {"previous_build", AS_TEXT, JUDGED(previous_build)},
    {"runs", AS_WHOLE, JUDGED(runs)},
    {0},
};

static const struct field result_fields[] = {
    {"series", AS_TEXT, RESULT(series)},         {"benchmark", AS_TEXT, RESULT(benchmark)},
    {"measure", AS_TEXT, RESULT(measure)},       {"unit", AS_TEXT, RESULT(unit)},
    {"base_value", AS_REAL, RESULT(base_value)}, {"new_value", AS_REAL, RESULT(new_value)},
    {"delta_pct", AS_REAL, RESULT(delta_pct)},   {"low_pct", AS_REAL, RESULT(low_pct)},
    {"high_pct", AS_REAL, RESULT(high_pct)},     {"verdict", AS_VERDICT, RESULT(verdict)},
    {"reason", AS_TEXT, RESULT(reason)},         {0},
};

static const struct field summary_fields[] = {
    {"verdict", AS_VERDICT, SUMMARY(verdict)},
    {"headline", AS_TEXT, SUMMARY(headline)},
    {"series", AS_TEXT, SUMMARY(series)},
    {"base", AS_TEXT, SUMMARY(base)},
    {"new", AS_TEXT, SUMMARY(new)},
    {"base_build", AS_TEXT, SUMMARY(base_build)},
    {"new_build", AS_TEXT, SUMMARY(new_build)},
    {"metric", AS_TEXT, SUMMARY(metric)},
    {"unit", AS_TEXT, SUMMARY(unit)},
    {"kind", AS_TEXT, SUMMARY(kind)},
    {"normalize", AS_TEXT, SUMMARY(normalize)},
    {"cost", AS_TEXT, SUMMARY(cost)},
    {"base_runs", AS_WHOLE, SUMMARY(base_runs)},
    {"new_runs", AS_WHOLE, SUMMARY(new_runs)},
    {"base_total", AS_WHOLE, SUMMARY(base_total)},
    {"new_total", AS_WHOLE, SUMMARY(new_total)},
    {"total_pct", AS_REAL, SUMMARY(total_pct)},
    {"scale", AS_REAL, SUMMARY(scale)},
    {"overlap_pct", AS_REAL, SUMMARY(overlap_pct)},
    {"net_pct", AS_REAL, SUMMARY(net.all)},
    {"net_low_pct", AS_REAL, SUMMARY(net.low)},
    {"net_high_pct", AS_REAL, SUMMARY(net.high)},
    {"workload", AS_TEXT, SUMMARY(workload)},
    {"detectable_pct", AS_REAL, SUMMARY(detectable_pct)},
    {"stale_pct", AS_REAL, SUMMARY(stale_pct)},
    {"edited", AS_WHOLE, SUMMARY(edited)},
    {"thin", AS_FLAG, SUMMARY(thin)},
    {"regressed", AS_WHOLE, SUMMARY(counts[REGRESSED])},
    {"suspect", AS_WHOLE, SUMMARY(counts[SUSPECT])},
    {"accepted", AS_WHOLE, SUMMARY(counts[ACCEPTED])},
    {"improved", AS_WHOLE, SUMMARY(counts[IMPROVED])},
    {"moved", AS_WHOLE, SUMMARY(counts[MOVED])},
    {"added", AS_WHOLE, SUMMARY(counts[ADDED])},
    {"removed", AS_WHOLE, SUMMARY(counts[REMOVED])},
    {0},
};

static struct value value_of_field(struct field field, const char *item)
{
    const void *member = item + field.offset;
    if (field.kind == AS_VERDICT)
        return value_text(verdict_name(*(const unsigned *)member));
    if (field.kind == AS_TEXT || field.kind == AS_JSON)
        return (field.kind == AS_TEXT ? value_text : value_json)(*(const char *const *)member);
    double figure = *(const double *)member;
    if (field.kind == AS_REAL || isnan(figure))
        return value_finite(figure);
    return field.kind == AS_FLAG ? value_integer(figure != 0) : value_rounded(figure);
}

static struct field field_named(const struct field *fields, const char *column)
{
    for (; fields->column; fields++)
        if (!strcmp(fields->column, column))
            return *fields;
    fatal("internal error: a comparison has no column '%s'", column);
}

static struct rows tabulate(const struct field *fields, const char *columns, const void *items,
                            size_t count, size_t size)
{
    struct rows rows = {0};
    rows_add_columns(&rows, columns);
    AUTO_FREE struct field *chosen = allocate(rows.columns.count, sizeof *chosen);
    for (size_t i = 0; i < rows.columns.count; i++)
        chosen[i] = field_named(fields, rows.columns.items[i]);
    for (size_t row = 0; row < count; row++)
        for (size_t i = 0; i < rows.columns.count; i++)
            rows_add(&rows, value_of_field(chosen[i], (const char *)items + row * size));
    return rows;
}

struct rows tabulate_judged(const struct judged_list *judged, const char *columns)
{
    struct rows rows = tabulate(judged_fields, columns, judged->list.items, judged->list.count,
                                sizeof(struct judged));
    for (size_t row = 0; row < judged->list.count; row++) {
        const struct judged *one = &judged->list.items[row];
        if (!one->measure || !rows_has_column(&rows, "before"))
            continue;
        rows_set(&rows, row, "before", value_real(one->base_value)); /* a result has a fraction */
        rows_set(&rows, row, "after", value_real(one->new_value));
    }
    return rows;
}

struct rows tabulate_results(const struct judged_results *results, const char *columns)
{
    return tabulate(result_fields, columns, results->list.items, results->list.count,
                    sizeof(struct judged_result));
}

struct rows tabulate_summaries(const struct summary *summaries, size_t count, const char *columns)
{
    return tabulate(summary_fields, columns, summaries, count, sizeof *summaries);
}

struct rows tabulate_causes(const struct findings *findings, const char *columns)
{
    AUTO(judged_list) worst = {0};
    FOR_EACH (cause, &findings->causes)
        vector_push(&worst.list, *cause->hits);
    struct rows rows = tabulate_judged(&worst, columns);
    for (size_t row = 0; row < findings->causes.count; row++) {
        const struct cause *cause = &findings->causes.items[row];
        AUTO(buffer) series = {0};
        for (size_t i = 0; i < cause->count; i++)
            json_push(&series, value_text(cause->hits[i].series));
        rows_set(&rows, row, "series", json_pushed(&series));
    }
    return rows;
}

const char *with_commits(const struct query *query, const char *columns)
{
    return query->request->repository ? arena_printf(query->arena, "%s commits", columns) : columns;
}

struct comparison *answer_add_comparison(struct answer *answer)
{
    answer->free_comparison = comparison_free;
    return answer->comparison = allocate(1, sizeof *answer->comparison);
}

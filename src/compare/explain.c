#include "compare/explain.h"

#include "base/json.h"
#include "compare/blame.h"
#include "compare/moves.h"
#include "embedded.h"

const char *const normalization_names[] = {"median", "total", "none", NULL};
const char *const verdict_names[VERDICT_COUNT] = {"regressed", "suspect", "improved", "moved",
                                                  "added",     "removed", "unchanged"};

size_t verdict_rank(const char *verdict)
{
    size_t rank = 0;
    while (rank < VERDICT_COUNT && !same_string(verdict_names[rank], verdict))
        rank++;
    return rank;
}

bool verdict_is_worse(const char *verdict)
{
    return verdict_rank(verdict) <= verdict_rank("suspect");
}

bool scales_find(struct store *store, struct value runs, struct value base,
                 const struct compare_options *options, struct scales *scales, struct error *error)
{
    if (!store_query(options->unscoped ?: store, query_scale,
                     PARAMETERS({"runs", runs}, {"base", base},
                                {"metric", value_text(options->metric)},
                                {"normalize", value_text(normalization_names[options->normalize])}),
                     &scales->rows, error))
        return false;
    buffer_add(&scales->json, "[");
    for (size_t row = 0; row < rows_count(&scales->rows); row++) {
        buffer_add(&scales->json, row ? "," : "");
        json_add_row(&scales->json, &scales->rows, row);
    }
    buffer_add(&scales->json, "]");
    buffer_string(&scales->json);
    return true;
}

void scales_free(struct scales *scales)
{
    rows_free(&scales->rows);
    buffer_free(&scales->json);
}

struct explanation {
    struct store *store;
    struct findings findings;
    struct graph graph;
    struct buffer ignore; /* as JSON */
    struct error *error;
};

static void explanation_free(struct explanation *self)
{
    graph_free(&self->graph);
    buffer_free(&self->ignore);
}

static double cost_of(const struct findings *findings, size_t row, enum side side)
{
    return rows_real(findings->rows, row, findings->columns[side]);
}

static bool has_verdict(const struct findings *findings, size_t row, const char *verdict)
{
    return same_string(rows_string(findings->rows, row, "verdict"), verdict);
}

static bool needs_cause(const struct findings *findings, size_t row)
{
    return verdict_rank(rows_string(findings->rows, row, "verdict")) <= verdict_rank("improved");
}

static void mark_moves(struct explanation *self, double least_delta)
{
    const struct findings *findings = &self->findings;
    struct rows *rows = findings->rows;
    size_t count = findings->end - findings->first;
    AUTO_FREE struct shift *shifts = allocate(count, sizeof *shifts);
    for (size_t i = 0, row = findings->first; i < count; i++, row++)
        if (rows_integer(rows, row, "may_have_moved"))
            shifts[i] =
                (struct shift){graph_node(&self->graph, rows_integer(rows, row, "stable_key")),
                               cost_of(findings, row, NEW) - cost_of(findings, row, BASE)};
    find_moves(&self->graph, shifts, count, least_delta);
    for (size_t i = 0, row = findings->first; i < count; i++, row++) {
        if (!shifts[i].counterpart || has_verdict(findings, row, "unchanged"))
            continue;
        rows_set(rows, row, "verdict", value_text("moved"));
        rows_set(
            rows, row, "counterpart",
            rows_get(rows, findings->first + (size_t)(shifts[i].counterpart - shifts), "function"));
    }
}

/* Takes the row's verdict away if this function is ignored, and gives its name as the cause if
 * asked to. */
static bool look_up(struct explanation *self, size_t row, int64_t key, bool is_cause)
{
    AUTO(rows) function = {0};
    if (!store_query(
            self->store, sql_compare_function,
            PARAMETERS(
                {"key", value_integer(key)},
                {"ignore", value_text(self->ignore.size ? buffer_string(&self->ignore) : NULL)}),
            &function, self->error))
        return false;
    if (is_cause)
        rows_set(self->findings.rows, row, "cause", rows_get(&function, 0, "stable_name"));
    if (rows_integer(&function, 0, "is_ignored"))
        rows_set(self->findings.rows, row, "verdict", value_null());
    return true;
}

static bool explain_row(struct explanation *self, size_t row, struct blame rules)
{
    const struct findings *findings = &self->findings;
    int64_t key = rows_integer(findings->rows, row, "stable_key");
    if (needs_cause(findings, row)) {
        uint32_t node = graph_node(&self->graph, key);
        uint32_t cause = blame(
            rules, node, (double[]){cost_of(findings, row, BASE), cost_of(findings, row, NEW)});
        rows_set(findings->rows, row, "cause", rows_get(findings->rows, row, "function"));
        if (cause != node && !look_up(self, row, self->graph.nodes.items[cause].key, true))
            return false;
    }
    return !self->ignore.size || look_up(self, row, key, false);
}

bool explain(struct store *store, struct findings findings, const struct scales *scales,
             const struct compare_options *options, struct error *error)
{
    AUTO(explanation) self = {store, findings, .error = error};
    bool any = false;
    if (options->ignore_count)
        json_add_strings(&self.ignore, options->ignore, options->ignore_count);
    for (size_t row = findings.first; row < findings.end; row++)
        any |= needs_cause(&findings, row);
    if (any) { /* on most nights the graph is never read */
        if (!graph_load(&self.graph, store, findings.sides, options->metric, error))
            return false;
        /* A slower machine scales time, but not calls. */
        bool counts_scale = same_string(rows_string(&scales->rows, 0, "kind"), "exact") ||
                            options->normalize == NORMALIZE_TOTAL;
        graph_scale_calls(&self.graph, options->normalize == NORMALIZE_MEDIAN,
                          counts_scale ? findings.sides[NEW].scale / findings.sides[BASE].scale
                                       : 1);
        mark_moves(&self, findings.total * options->min_impact / 100);
    }
    struct blame rules = {&self.graph, options->inclusive,
                          rows_real(&scales->rows, 0, "samples_per_unit")};
    for (size_t row = findings.first; row < findings.end; row++)
        if (!explain_row(&self, row, rules))
            return false;
    return true;
}

void publish(const struct rows *rows, const uint32_t *positions, size_t count, struct rows *result)
{
    for (size_t i = 0; strcmp(rows->columns.items[i], "stable_key") != 0; i++)
        rows_add_column(result, rows->columns.items[i]);
    for (size_t i = 0; i < count; i++)
        rows_add_row(result, rows_row(rows, positions[i]));
}

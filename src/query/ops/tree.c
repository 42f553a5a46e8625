/* tree: the call tree, a row for each node, each followed by its subtrees. */
#include "profile/tree.h"
#include "profile/symbol.h"
#include "query/ops/operations.h"
#include "store/read.h"

#define COLUMNS "depth function symbol self self_pct inclusive inclusive_pct calls module file line"

/* Recursion gives an inverted tree the square of its depth in rows. */
enum { MOST_INVERTED_ROWS = 250000 };

static void add_options(struct request *request, struct options *options)
{
    const struct option_spec table[] = {
        {"min-pct", "PCT",
         "leave out what costs less than PCT of the total (default 0.5 for tables, else 0)",
         .number = &request->tree.min_pct},
        {"depth", "N", "show N levels (default all)", .count = &request->tree.depth},
        {"inverted", NULL, "start where the cost arises, and list callers under callees",
         .flag = &request->tree.inverted},
        {0},
    };
    options_add(options, table);
}

static void add_share(struct rows *rows, int64_t figure, int64_t total)
{
    rows_add(rows, value_of_figure(figure));
    rows_add(rows, figure == UNKNOWN
                       ? value_null()
                       : value_real(total > 0 ? 100 * (double)figure / (double)total : 0));
}

static void add_place(struct rows *rows, const struct profile *profile, uint32_t function)
{
    const struct function_key *key = &profile->functions.items[function].key;
    const struct span_key *span = &profile->spans.items[key->span].key;
    rows_add(rows, value_text(profile_string(profile, key->module)));
    rows_add(rows, value_text(profile_string(profile, span->file)));
    rows_add(rows, value_of_figure(span->line ? (int64_t)span->line : UNKNOWN));
}

/* The functions that share their symbol with another, whether or not they are shown. */
static void list_namesakes(const struct profile *profile, struct rows *rows)
{
    AUTO_FREE uint32_t *counts = allocate(profile->strings.count, sizeof *counts);
    AUTO(buffer) name = {0};
    FOR_EACH (function, &profile->functions)
        counts[function->key.symbol]++;
    rows_add_columns(rows, "function module file line");
    for (uint32_t function = 1; function < profile->functions.count; function++) {
        if (counts[profile->functions.items[function].key.symbol] == 1)
            continue;
        function_names(profile, function, &name, NULL);
        rows_add(rows, value_text(buffer_string(&name)));
        add_place(rows, profile, function);
    }
}

static void describe(const struct profile *profile, const struct tree_view *view, int64_t total,
                     struct rows *rows)
{
    AUTO(buffer) name = {0};
    rows_add_columns(rows, COLUMNS);
    FOR_EACH (node, &view->nodes) {
        function_names(profile, node->function, &name, NULL);
        rows_add(rows, value_integer(node->depth));
        rows_add(rows, value_text(buffer_string(&name)));
        rows_add(rows, value_text(profile_symbol(profile, node->function).data));
        add_share(rows, node->self, total);
        add_share(rows, node->inclusive, total);
        rows_add(rows, value_of_figure(node->calls));
        add_place(rows, profile, node->function);
    }
}

static void arrange(const struct query *query, const struct profile *profile, const bool *focus,
                    struct answer *answer)
{
    const __auto_type asked = &query->request->tree;
    const struct metric *metric = profile_find_metric(profile, query->metric);
    struct tree_options arrangement = {
        table_id(&profile->metrics, metric),
        focus,
        asked->inverted,
        asked->depth ? (size_t)asked->depth : SIZE_MAX,
        asked->min_pct > 0 ? (double)metric->total * asked->min_pct / 100 : UNKNOWN,
        asked->inverted && !asked->depth ? MOST_INVERTED_ROWS : 0};
    AUTO(tree_view) view = tree_view(profile, arrangement);
    if (view.cut_at)
        note(query->context,
             "this inverted tree is vast, so it ends after %zu levels; --depth N shows N",
             view.cut_at);
    struct answer_table *nodes = answer_add(answer, "nodes");
    describe(profile, &view, metric->total, &nodes->rows);
    answer_keep_first(nodes, query->request->limit);
    list_namesakes(profile, &answer_add(answer, "namesakes")->rows);
    struct rows *cheap = &answer_add(answer, "too_cheap")->rows;
    rows_add_column(cheap, "subtrees");
    rows_add(cheap, value_integer((int64_t)view.left_out));
}

/* The tree starts at the focus, unless that is hidden or has gone into a group. */
static bool *mark_roots(struct scoping *scoping, const struct profile *profile)
{
    bool *focus = patterns_mark_functions(&scoping->focus, profile);
    if (scoping->grouping.by == BY_FUNCTION && memchr(focus, true, profile->functions.count))
        return focus;
    free(focus);
    return NULL;
}

/* A scope, or a view from the leaves, needs whole stacks however few levels are shown. */
static struct profile *read_tree(struct query *query)
{
    const struct request *request = query->request;
    if (scope_is_given(&request->scope))
        return query_sum(query, CONFLICT_HOTTEST);
    FOR_EACH (run, &query->runs.list)
        if (!run_require_detail(run, query->error))
            return NULL;
    return store_read_tree(query->store, &query->runs,
                           request->tree.inverted ? 0 : (size_t)request->tree.depth, query->error);
}

struct profile *query_call_tree(struct query *query)
{
    if (!query_select(query, (struct needs){"latest", PART_STACKS}) || !query_choose_metric(query))
        return NULL;
    if (!strcmp(query->metric, "calls")) {
        fail(query->error,
             "calls do not add up along a tree; they have a column beside any other metric");
        return NULL;
    }
    struct profile *profile = read_tree(query);
    if (!profile || profile->frames.count > 1)
        return profile;
    fail(query->error,
         "%s: this %s profile has no call tree; `profdb show FUNCTION` gives the callers and "
         "callees that it has",
         query_describe(query), profile->header.format);
    profile_delete(profile);
    return NULL;
}

static bool answer_tree(struct query *query, struct answer *answer)
{
    AUTO_PROFILE *profile = query_call_tree(query);
    if (!profile)
        return false;
    AUTO_FREE bool *focus = mark_roots(&query->scoping, profile);
    arrange(query, profile, focus, answer);
    return true;
}

const struct operation tree_operation = {
    .name = "tree",
    .operands = {OPERAND_RUNS},
    .table = "nodes",
    .columns = COLUMNS,
    .add_options = add_options,
    .answer = answer_tree,
};

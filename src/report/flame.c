#include "report/flame.h"

#include "compare/gate.h"
#include "store/read.h"

#include <math.h>
#include <sys/param.h>

/* A tree can be far larger than its graph, so it is grown only down to this part of what each box
 * would get if all got the same. One from the roots then grows finer until its graph is full. */
enum { FINEST_PART = 8 };

static bool name_functions(struct flame *flame, struct flame_side *side)
{
    struct query *query = flame->query;
    const struct profile *profile = side->profile;
    AUTO(identities) ids = {0};
    if (!store_find_identities(query->store, profile, &ids, query->error) ||
        !store_find_keys(query->store, profile, &ids, query->error))
        return false;
    side->names = allocate(profile->functions.count, sizeof *side->names);
    for (uint32_t function = 1; function < profile->functions.count; function++)
        side->names[function] = table_intern_id(
            &flame->keys, (struct stable_key){lineage_key(&query->lineage, ids.keys[function])});
    return true;
}

/* Calls do not add up along a tree. */
static bool has_tree(const struct query *query, const struct profile *profile)
{
    return profile->frames.count > 1 && !same_string(query->metric, "calls") &&
           profile_find_metric(profile, query->metric);
}

static bool read_side(struct query *query, struct runs *runs, struct flame_side *side)
{
    AUTO_PROFILE *profile = store_read_tree(query->store, runs, 0, query->error);
    if (!profile)
        return false;
    if (has_tree(query, profile))
        side->profile = profile_take(&profile);
    return true;
}

/* To `diff`, a side is a weighted mean of repeats, so their weights are brought to a mean of 1. */
static bool read_repeats(struct flame *flame, const struct runs *runs, struct flame_side *side)
{
    AUTO(runs) repeats = {0};
    runs_append(&repeats, runs);
    double mean_weight = runs_weight(runs) / (double)runs->list.count;
    FOR_EACH (run, &repeats.list)
        run->weight /= mean_weight;
    side->runs = (double)runs->list.count;
    side->divisor = side->runs * (side == &flame->new ? flame->baseline->scale : 1);
    if (side == &flame->new &&mean_weight == 1)
        side->profile = flame->shown.profile;
    else if (!read_side(flame->query, &repeats, side))
        return false;
    if (!side->profile)
        return true;
    return name_functions(flame, side);
}

bool flame_read(struct query *query, const struct baseline *baseline, struct flame *flame)
{
    struct profile *sum = profile_take(&flame->sum);
    flame_free(flame);
    *flame = (struct flame){query, baseline, sum};
    if (!sum && !store_expect_one_pass(query->store, query->error))
        return false;
    flame->sum = sum ?: store_read_tree(query->store, &query->runs, 0, query->error);
    if (!flame->sum)
        return false;
    if (!has_tree(query, flame->sum))
        return true;
    flame->shown.profile = flame->sum;
    if (!store_find_identities(query->store, flame->shown.profile, &flame->ids, query->error))
        return false;
    if (!baseline->is_given)
        return true;
    return lineage_settle_sides(query) && name_functions(flame, &flame->shown) &&
           read_repeats(flame, &query->runs, &flame->new) &&
           read_repeats(flame, &query->base, &flame->base);
}

void flame_free(struct flame *flame)
{
    if (flame->new.profile != flame->shown.profile)
        profile_delete(flame->new.profile);
    profile_delete(flame->sum);
    profile_delete(flame->base.profile);
    free(flame->shown.names);
    free(flame->new.names);
    free(flame->base.names);
    identities_free(&flame->ids);
    table_free(&flame->keys);
}

static uint32_t metric_of(const struct flame *flame, const struct profile *profile)
{
    return table_id(&profile->metrics, profile_find_metric(profile, flame->query->metric));
}

struct cost flame_cost(const struct flame *flame, uint32_t function)
{
    const struct profile *profile = flame->shown.profile;
    return profile_cost(profile, OF_FUNCTION, function, metric_of(flame, profile));
}

struct flame_floors flame_floors(const struct flame *flame)
{
    struct judge_rules rules = gate_rules(flame->query).rules;
    return (struct flame_floors){rules.threshold < 0 ? tuning.threshold : rules.threshold,
                                 rules.min_impact};
}

/* 1, -1, or 0 if the change is under a floor or may be noise. */
static int direction(const struct flame *flame, double before, double after)
{
    struct flame_floors floors = flame_floors(flame);
    double least = MAX(before * floors.of_box, flame->baseline->total * floors.of_total) / 100;
    if (after == before || fabs(after - before) < least)
        return 0;
    const struct baseline *baseline = flame->baseline;
    struct effect effect =
        effect_between(baseline->noise, (double[]){before * baseline->rate, after * baseline->rate},
                       (double[]){flame->base.runs, flame->new.runs},
                       MIN((before + after) / baseline->total / 2, 1));
    return !effect_is_real(&effect) ? 0 : after > before ? 1 : -1;
}

static struct tree_node *follow(const struct flame *flame, const struct flame_side *side,
                                const struct tree_view *view, struct flame_choice choice)
{
    const struct profile *profile = side->profile;
    AUTO_FREE bool *focus = allocate(profile->functions.count, sizeof *focus);
    for (uint32_t function = 1; choice.function && function < profile->functions.count; function++)
        focus[function] = side->names[function] == flame->shown.names[choice.function];
    struct tree_options options = {metric_of(flame, profile), choice.function ? focus : NULL,
                                   choice.inverted, SIZE_MAX};
    return tree_view_follow(view, flame->shown.names,
                            (struct named_tree){profile, side->names, options});
}

/* With `is_self`, all of the box is self cost: that of the function at its root. */
static void add_change(const struct flame *flame, struct tree_node base, struct tree_node new,
                       bool is_self, struct rows *boxes)
{
    double before = (double)base.inclusive / flame->base.divisor,
           after = (double)new.inclusive / flame->new.divisor;
    int own = direction(flame, (double)base.self / flame->base.divisor,
                        (double)new.self / flame->new.divisor);
    int whole = direction(flame, before, after);
    rows_add(boxes, value_rounded(before));
    rows_add(boxes, value_rounded(after));
    rows_add(boxes, before > 0 ? value_real(100 * (after - before) / before) : value_null());
    rows_add(boxes, value_integer(is_self || own == whole ? 2 * whole : whole));
}

static void describe(const struct flame *flame, struct flame_choice choice,
                     struct flame_graph *graph)
{
    const struct tree_view *view = &graph->view;
    struct rows *boxes = &graph->boxes;
    bool compares = flame->base.profile;
    AUTO_FREE struct tree_node *base = compares ? follow(flame, &flame->base, view, choice) : NULL;
    AUTO_FREE struct tree_node *new = compares ? follow(flame, &flame->new, view, choice) : NULL;
    AUTO_FREE struct tree_node *weighted = compares && flame->new.profile != flame->shown.profile
                                               ? follow(flame, &flame->shown, view, choice)
                                               : NULL;
    rows_add_columns(boxes, "depth id self inclusive");
    if (compares)
        rows_add_columns(boxes, "before after delta_pct change is_shared");
    for (size_t i = 0; i < view->nodes.count; i++) {
        const struct tree_node *node = &view->nodes.items[i];
        rows_add(boxes, value_integer(node->depth));
        rows_add(boxes, value_integer(flame->ids.functions[node->function]));
        rows_add(boxes, value_of_figure(node->self));
        rows_add(boxes, value_integer(node->inclusive));
        if (!compares)
            continue;
        add_change(flame, base[i], new[i], choice.inverted && !choice.function, boxes);
        rows_add(boxes, value_integer((weighted ?: new)[i].inclusive != node->inclusive));
    }
}

static int64_t cost_of_roots(const struct flame *flame)
{
    const struct profile *profile = flame->shown.profile;
    uint32_t metric = metric_of(flame, profile);
    int64_t sum = 0;
    for (uint32_t id = 1; id < profile->frames.count; id++)
        if (!profile->frames.items[id].key.parent)
            figure_add(&sum, profile_cost(profile, OF_FRAME, id, metric).inclusive);
    return sum;
}

struct flame_graph flame_graph(const struct flame *flame, struct flame_choice choice)
{
    const struct profile *profile = flame->shown.profile;
    struct flame_graph graph = {.whole = choice.function
                                             ? flame_cost(flame, choice.function).inclusive
                                             : cost_of_roots(flame)};
    AUTO_FREE bool *focus = allocate(profile->functions.count, sizeof *focus);
    focus[choice.function] = true;
    struct tree_options options = {metric_of(flame, profile), choice.function ? focus : NULL,
                                   choice.inverted, SIZE_MAX};
    bool may_be_vast = profile->frames.count > choice.most_boxes;
    int64_t too_cheap = may_be_vast ? graph.whole / (int64_t)choice.most_boxes : 0;
    do {
        too_cheap /= FINEST_PART;
        options.least_cost = (double)too_cheap + 1;
        tree_view_free(&graph.view);
        graph.view = tree_view(profile, options);
    } while (!choice.inverted && too_cheap && graph.view.left_out &&
             graph.view.nodes.count <= choice.most_boxes);
    too_cheap = graph.view.left_out ? too_cheap : 0;
    graph.too_cheap = tree_view_trim(&graph.view, choice.most_boxes) ?: too_cheap;
    describe(flame, choice, &graph);
    return graph;
}

void flame_graph_free(struct flame_graph *graph)
{
    tree_view_free(&graph->view);
    rows_free(&graph->boxes);
}

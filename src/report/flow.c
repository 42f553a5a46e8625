#include "report/flow.h"

#include "base/json.h"
#include "base/table.h"
#include "embedded.h"
#include "query/offsets.h"

enum { MOST_PLACES = 40, MOST_ARCS = 80 };

struct chosen_place {
    int64_t key;
};

struct chosen {
    TABLE(struct chosen_place) places;
};

static void chosen_free(struct chosen *chosen)
{
    table_free(&chosen->places);
}

/* Blocks stand for themselves. Where there are none, arcs bring both of their ends. */
static struct chosen choose_places(const struct rows *all)
{
    AUTO(rows) blocks = rows_where(all, "kind", "block");
    AUTO(rows) arcs = rows_where(all, "kind", "arc");
    const struct rows *leading = rows_count(&blocks) ? &blocks : &arcs;
    const char *const ends[] = {"place", "to_place"};
    size_t each = leading == &arcs ? 2 : 1;
    struct chosen chosen = {0};
    for (size_t row = 0; row < rows_count(leading) && chosen.places.count + each <= MOST_PLACES;
         row++)
        for (size_t end = 0; end < each; end++)
            (void)table_intern(&chosen.places,
                               (struct chosen_place){rows_integer(leading, row, ends[end])});
    return chosen;
}

static void cut_down(const struct rows *all, struct flow *flow)
{
    AUTO(chosen) chosen = choose_places(all);
    flow->places = rows_like(all);
    flow->arcs = rows_like(all);
    for (size_t row = 0; row < rows_count(all); row++) {
        bool is_arc = same_string(rows_string(all, row, "kind"), "arc");
        bool is_kept = table_find(&chosen.places, rows_integer(all, row, "place"));
        if (is_arc && is_kept)
            is_kept = rows_count(&flow->arcs) < MOST_ARCS &&
                      table_find(&chosen.places, rows_integer(all, row, "to_place"));
        if (is_kept)
            rows_add_row(is_arc ? &flow->arcs : &flow->places, rows_row(all, row));
        else
            *(is_arc ? &flow->arcs_left_out : &flow->places_left_out) += 1;
    }
}

/* There is no row if the function cannot be compared. */
static bool find_counterparts(struct query *query, const struct baseline *baseline,
                              int64_t function, struct value alone, struct rows *counterparts)
{
    if (!baseline->is_given || !baseline_has_detail(query) ||
        query->base.list.items[0].places != query->runs.list.items[0].places)
        return true;
    return lineage_widen(query, &alone) &&
           query_sums(query, query_flow_functions, alone,
                      PARAMETERS({"function", value_integer(function)}), counterparts);
}

bool flow_find(struct query *query, const struct baseline *baseline, int64_t function,
               struct flow *flow)
{
    AUTO(rows) counterparts = {0};
    AUTO(rows) all = {0};
    AUTO(buffer) alone = {0};
    json_push(&alone, value_integer(function));
    if (!find_counterparts(query, baseline, function, json_pushed(&alone), &counterparts))
        return false;
    AUTO(same_code) code = {0};
    struct value functions =
        rows_count(&counterparts) ? rows_get(&counterparts, 0, "ids") : json_pushed(&alone);
    if (!same_code_find(query, functions, &code))
        return false;
    flow->other_runs = query->runs.list.count - code.runs.list.count;
    flow->is_compared = rows_count(&counterparts) && !code.sides_differ;
    const struct parameter parameters[] = {
        {"base", value_null()},
        {"function", value_integer(function)},
        {"scale", value_real(baseline->is_given ? baseline->scale : 1)},
        {0}};
    if (!same_code_sums(query, &code, query_flow, functions, parameters + flow->is_compared, &all))
        return false;
    flow->other_runs += rows_count(&all) ? (size_t)rows_integer(&all, 0, "other_runs") : 0;
    cut_down(&all, flow);
    return true;
}

void flow_free(struct flow *flow)
{
    rows_free(&flow->places);
    rows_free(&flow->arcs);
}

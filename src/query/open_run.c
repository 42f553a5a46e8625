#include "query/open_run.h"

#include "embedded.h"
#include "profile/add.h"
#include "profile/nesting.h"
#include "store/archive.h"
#include "store/read.h"
#include "store/seal.h"

static struct profile *copy_of(const struct profile *file)
{
    struct profile *copy = profile_new();
    copy->header = header_copy(&file->header, &copy->arena);
    profile_add(copy, file, NULL);
    return copy;
}

enum opening run_read(struct query *query, const struct run *run, unsigned parts,
                      struct profile **profile)
{
    bool is_bare = query->is_narrowed && !(parts & (PART_STACKS | PART_PLACES)) &&
                   scoping_sees_only_functions(&query->scoping);
    parts |= query->is_narrowed ? scoping_parts(&query->scoping) : 0;
    struct run_extent extent = {parts, .is_for_scope = query->is_narrowed,
                                .has_bare_frames = is_bare};
    *profile = run->file ? copy_of(run->file)
                         : store_read_extent(run->store, run->id, extent, &(struct aliases){0},
                                             query->error);
    if (!*profile)
        return OPEN_FAILED;
    profile_settle(*profile);
    return !query->is_narrowed || scoping_apply(&query->scoping, run, query->metric ?: run->metric,
                                                profile, query->error)
               ? OPEN_DONE
               : OPEN_OUT_OF_SCOPE;
}

enum opening run_open(struct query *query, const struct run *run, bool whole,
                      struct open_run *opened)
{
    whole |= !query->is_narrowed;
    *opened = (struct open_run){whole ? run->store : query->store, run->id};
    if (whole ? !run->file : runs_find(&query->staged, run->id) != NULL)
        return store_expect_archived(opened->store, value_integer(run->id), query->error)
                   ? OPEN_DONE
                   : OPEN_FAILED;
    enum opening outcome = whole ? OPEN_DONE : run_read(query, run, PART_CALLS, &opened->narrowed);
    opened->profile = whole ? run->file : opened->narrowed;
    if (outcome != OPEN_DONE)
        return outcome;
    return store_identify(opened->store, opened->profile, &opened->ids, query->error) &&
                   store_find_keys(opened->store, opened->profile, &opened->ids, query->error)
               ? OPEN_DONE
               : OPEN_FAILED;
}

void open_run_free(struct open_run *opened)
{
    profile_delete(opened->narrowed);
    identities_free(&opened->ids);
}

bool run_skip_damaged(struct query *query, struct runs *runs, const struct run *run)
{
    int64_t id = run->id;
    if (run->is_file || !store_met_damage(run->store) || id == vector_last(&query->runs.list)->id)
        return false;
    note(query->context, "warning: left out %s/%s, which is damaged: see `profdb verify`",
         run->series, run->name);
    size_t kept = 0;
    FOR_EACH (other, &runs->list)
        if (other->id != id)
            runs->list.items[kept++] = *other;
    runs->list.count = kept;
    return true;
}

static void visit_row(const struct open_run *opened, struct row_visitor visitor, uint32_t caller,
                      uint32_t function, struct value first, struct value second)
{
    const int64_t *ids = opened->ids.functions;
    visitor.visit(visitor.context, (struct value[]){value_integer(ids[caller]),
                                                    value_integer(ids[function]), first, second});
}

static void visit_functions(const struct open_run *opened, uint32_t metric,
                            struct row_visitor visitor)
{
    const __auto_type costs = &opened->profile->costs[OF_FUNCTION];
    AUTO_FREE int64_t *nested = nested_costs(opened->profile, opened->ids.keys);
    FOR_EACH (cost, costs) {
        int64_t overlap = nested[table_id(costs, cost)];
        if (cost->key.metric == metric)
            visit_row(opened, visitor, 0, cost->key.owner, value_of_figure(cost->self),
                      overlap == UNKNOWN ? value_integer(UNKNOWN)
                                         : value_of_figure(cost->inclusive - overlap));
    }
}

static void visit_calls(const struct open_run *opened, const struct metric *metric,
                        struct row_visitor visitor)
{
    const struct profile *profile = opened->profile;
    FOR_EACH (edge, &profile->edges) {
        struct cost cost = {.self = edge->count, .inclusive = UNKNOWN};
        if (metric)
            cost = profile_cost(profile, OF_EDGE, table_id(&profile->edges, edge),
                                table_id(&profile->metrics, metric));
        if (edge->key.kind == EDGE_CALL && (cost.self > 0 || cost.inclusive != UNKNOWN))
            visit_row(opened, visitor, edge->key.from, profile_edge_target(profile, edge),
                      value_of_figure(cost.self), value_of_figure(cost.inclusive));
    }
}

bool open_run_visit(const struct open_run *opened, enum figures figures, const char *metric,
                    struct row_visitor visitor, struct error *error)
{
    static const char *const queries[] = {[FIGURES_OF_FUNCTIONS] = sql_compare_costs,
                                          [FIGURES_OF_CALLS] = sql_compare_call_costs,
                                          [COUNTS_OF_CALLS] = sql_compare_calls};
    if (!opened->profile)
        return store_visit(
            opened->store, queries[figures],
            PARAMETERS({"run", value_integer(opened->id)}, {"metric", value_text(metric)}), visitor,
            error);
    const struct metric *known =
        figures == COUNTS_OF_CALLS ? NULL : profile_find_metric(opened->profile, metric);
    if (known && figures == FIGURES_OF_FUNCTIONS)
        visit_functions(opened, table_id(&opened->profile->metrics, known), visitor);
    else if (known || figures == COUNTS_OF_CALLS)
        visit_calls(opened, known, visitor);
    return true;
}

/* The lasting changes of results. Each night is judged against the one before, with the noise of
 * the nights around them, as compare/changes.c does for functions. */
#include "compare/gate.h"
#include "results/comparing.h"
#include "results/judge.h"

#include <sys/param.h>

enum { WINDOW = RUNS_TO_LEARN_FROM + 2 };

struct search {
    struct query *query;
    struct members nights; /* the runs that have results */
    struct ledger ledger;
    size_t *last; /* by line: 1 more than the position of its last change in `found` */
    struct judged_list found;
};

static void search_free(struct search *self)
{
    members_free(&self->nights);
    ledger_free(&self->ledger);
    free(self->last);
    judged_list_free(&self->found);
}

static const struct run *run_of(const struct search *self, size_t night)
{
    return self->nights.list.items[night].run;
}

/* The step into `night` is in question, and so is not taken for noise. */
static void judge_night(struct search *self, size_t night, struct judged_results *judged)
{
    AUTO(members) members = {0};
    size_t end = MIN(MAX(night + WINDOW / 2, WINDOW), self->nights.list.count);
    size_t first = self->ledger.first = end > WINDOW ? end - WINDOW : 0;
    for (size_t at = first; at < end; at++) {
        int side = at + 1 == night ? BASE : at == night ? NEW : NO_SIDE;
        vector_push(&members.list, (struct member){.run = run_of(self, at),
                                                   .side = side,
                                                   .weight = side != NO_SIDE,
                                                   .follows = at > first && at != night});
    }
    struct query *query = self->query;
    judge_results(&self->ledger, &members,
                  (struct result_rules){&query->request->comparison.allow,
                                        gate_rules(query).rules.comparisons},
                  judged);
}

static bool shows_half(const struct ledger_line *line, size_t night, size_t base, size_t new)
{
    const struct reading_of_result *at = line->readings;
    return at[base].repeats > 0 && at[new].repeats > 0 &&
           (at[new].mean - at[base].mean) / (at[night].mean - at[night - 1].mean) >= 0.5;
}

static struct judged *last_change(const struct search *self, const struct ledger_line *line)
{
    size_t last = self->last[line - self->ledger.lines.items];
    return last ? &self->found.list.items[last - 1] : NULL;
}

/* It is still there on the next night, and is more than the end of a spike. */
static bool lasts(const struct search *self, const struct judged_result *result, size_t night)
{
    const struct ledger_line *line = table_find(&self->ledger.lines, result->key);
    const struct judged *last = last_change(self, line);
    return (result->verdict <= IMPROVED || result->verdict == CHANGED) &&
           shows_half(line, night, night - 1, night + 1) &&
           (shows_half(line, night, night - 2, night) || (last && last->night + 1 == night));
}

/* A result is a whole in itself, so nothing makes up for its rise. Only times add to the net. */
static void add_change(struct search *self, const struct judged_result *result, size_t night,
                       double times)
{
    const struct ledger_line *line = table_find(&self->ledger.lines, result->key);
    const struct run *run = run_of(self, night);
    struct arena *arena = self->query->arena;
    double left = (double)(self->nights.list.count - night), rise = result->delta_pct;
    double of_net = is_time_for_one(result) ? rise / times : 0;
    struct judged *last = last_change(self, line);
    if (last)
        last->runs -= left;
    vector_push(
        &self->found.list,
        (struct judged){.function = name_of_result(result),
                        .measure = result->measure,
                        .unit = result->unit,
                        .series = arena_string(arena, run->series),
                        .verdict = (enum verdict)result->verdict,
                        .base_value = result->base_value,
                        .new_value = result->new_value,
                        .delta_pct = rise,
                        .impact_pct = rise,
                        .added_pct = rise,
                        .z = NAN,
                        .reason = result->reason,
                        .accepted_at = result->accepted_at,
                        .run = arena_string(arena, run->name),
                        .build = arena_string(arena, run->build),
                        .taken_at = arena_string(arena, run->taken_at),
                        .previous_build = arena_string(arena, run_of(self, night - 1)->build),
                        .runs = left,
                        .rest_pct = result->verdict == ACCEPTED ? 0 : of_net,
                        .night = night});
    self->last[line - self->ledger.lines.items] = self->found.list.count;
}

/* Accepting a function accepts the results that it accounts for, and the other way round. */
static bool accept_night(struct search *self, size_t night, struct judged_results *lasting,
                         struct judged_list *functions)
{
    AUTO(runs) base = {0};
    AUTO(runs) new = {0};
    AUTO(judged_list) own = {0};
    const char *name = run_of(self, night)->name;
    runs_add(&base, *run_of(self, night - 1));
    runs_add(&new, *run_of(self, night));
    FOR_EACH (function, &functions->list)
        if (same_string(function->run, name))
            vector_push(&own.list, *function);
    if (!results_accept(self->query, &base, &new, &own, lasting))
        return false;
    FOR_EACH (function, &functions->list) {
        if (!same_string(function->run, name) || !verdict_is_worse(function->verdict))
            continue;
        const struct judged_result *rise = accepted_rise(lasting, function->unit);
        if (!rise || !same_string(rise->accepted_as, name_of_result(rise)))
            continue;
        function->verdict = ACCEPTED;
        function->reason = rise->reason;
        function->accepted_at = rise->accepted_at;
    }
    return true;
}

static bool search_night(struct search *self, size_t night, struct judged_list *functions)
{
    AUTO(judged_results) judged = {0};
    AUTO(judged_results) lasting = {0};
    double times = 0;
    judge_night(self, night, &judged);
    FOR_EACH (result, &judged.list) {
        times += is_time_for_one(result);
        if (result->verdict == SUSPECT && !judged.is_other_machine)
            result->verdict = REGRESSED; /* two nights on each side are enough for a verdict */
        if (lasts(self, result, night))
            vector_push(&lasting.list, *result);
    }
    if (lasting.list.count && !accept_night(self, night, &lasting, functions))
        return false;
    FOR_EACH (result, &lasting.list)
        add_change(self, result, night, times);
    return true;
}

bool results_find_changes(struct query *query, struct judged_list *changes)
{
    AUTO(search) self = {query};
    FOR_EACH (run, &query->runs.list) {
        bool has_results;
        if (!run_has_results(run, &has_results, query->error))
            return false;
        if (has_results)
            vector_push(&self.nights.list, (struct member){.run = run});
    }
    if (!ledger_read(&self.ledger, &self.nights, query->arena, query->error))
        return false;
    self.last = allocate(self.ledger.lines.count, sizeof *self.last);
    for (size_t night = 2; night + 1 < self.nights.list.count; night++)
        if (!search_night(&self, night, changes))
            return false;
    judged_append(changes, &self.found);
    return true;
}

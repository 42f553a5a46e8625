/*
 * Finding the lasting changes in a series.
 *
 * Each night is judged against the one before, with the noise of the nights around them. Only a few
 * nights are in memory at a time. drift.h then finds what is too slow for that.
 */
#include "base/pipeline.h"
#include "base/sort.h"
#include "compare/model/drift.h"
#include "compare/net.h"
#include "compare/sides.h"
#include "embedded.h"
#include "query/staging.h"

#include <math.h>
#include <sys/param.h>

enum { WINDOW = RUNS_TO_LEARN_FROM + 2, LOOK_BACK = 3 };
enum { NIGHTS_AT_ONCE = 12 }; /* that are judged side by side */

struct series {
    const struct compare_options *options;
    struct runs runs; /* those that recorded something */
    struct sides sides;
    size_t forgotten;         /* how many of the first snapshots are freed */
    const struct run *unread; /* the one that could not be read, if any */
    struct tracks tracks;
    struct judged_list *changes;
    struct error *error;
};

static void series_free(struct series *self)
{
    runs_free(&self->runs);
    sides_free(&self->sides);
    tracks_free(&self->tracks);
}

static struct range window_around(const struct series *self, size_t night)
{
    size_t count = self->runs.list.count, end = MIN(MAX(night + WINDOW / 2, WINDOW), count);
    return (struct range){end > WINDOW ? end - WINDOW : 0, end};
}

/* Keeps in memory just what it takes to judge these nights. */
static bool slide_window(struct series *self, struct range nights)
{
    struct sides *sides = &self->sides;
    for (; self->forgotten < window_around(self, nights.first).first; self->forgotten++) {
        snapshot_free(&sides->panel.snapshots.items[self->forgotten]);
        if (sides->whole.snapshots.count)
            snapshot_free(&sides->whole.snapshots.items[self->forgotten]);
    }
    size_t end = window_around(self, nights.end - 1).end;
    for (size_t night = sides->panel.snapshots.count; night < end; night++) {
        if (sides_add_run(sides, &self->runs.list.items[night]) != OPEN_DONE) {
            self->unread = &self->runs.list.items[night];
            return false;
        }
        struct member member = sides_member(sides, night);
        tracks_add(&self->tracks, member.snapshot, member.whole);
    }
    return true;
}

/* The step into `night` is in question, and so is not taken for noise. */
static struct judgement judge_pair(const struct series *self, size_t night, size_t base, size_t new,
                                   struct members *members)
{
    struct range window = window_around(self, night);
    for (size_t at = window.first; at < window.end; at++) {
        struct member member = sides_member(&self->sides, at);
        member.side = at == base ? BASE : at == new ? NEW : NO_SIDE;
        member.weight = member.side != NO_SIDE;
        member.follows = at > window.first && at != night;
        vector_push(&members->list, member);
    }
    members->whole_graph = sides_whole_graph(&self->sides);
    return judge(&self->sides.panel.graph, members, self->options->rules);
}

static bool has_changed(const struct finding *finding)
{
    return finding->is_notable && finding->verdict <= MOVED;
}

/* Marks each node whose change another pair of nights shows too: half of it, or enough for a
 * verdict. Node 0 stands for the spread. */
static void confirm(const struct series *self, const struct judgement *judgement, size_t night,
                    size_t base, size_t new, bool *confirmed)
{
    AUTO(members) members = {0};
    AUTO(judgement) other = judge_pair(self, night, base, new, &members);
    /* Each judgement's costs are at the scale of its own base. */
    double scale = scale_of(&members.list.items[night - 1 - window_around(self, night).first]);
    confirmed[0] |= net_of(&other, NULL).all >= net_of(judgement, NULL).spread / 2;
    for (uint32_t node = 1; node < judgement->node_count; node++) {
        const struct finding *own = &judgement->nodes[node], *again = &other.nodes[node];
        const double *cost = own->beneath != 0 ? again->inclusive.cost : again->self.cost;
        double seen = own_change(again) != 0 ? own_change(again) : cost[NEW] - cost[BASE];
        double part = own_change(own) != 0 ? scale * seen / own_change(own) : 0;
        confirmed[node] |= part >= 0.5 || (part > 0 && has_changed(again));
    }
}

/* A night against the one before. */
struct trial {
    struct range nights; /* that one alone */
    struct members members;
    struct judgement judgement;
    /* By node, if anything changed: whether it is still there on the next night, and whether it is
     * more than the end of a spike. */
    bool *stays, *is_new;
};

static void trial_free(void *job)
{
    struct trial *trial = job;
    members_free(&trial->members);
    judgement_free(&trial->judgement);
    free(trial->stays);
    free(trial->is_new);
    *trial = (struct trial){trial->nights};
}

static bool is_in_doubt(const struct trial *trial)
{
    bool any = trial->stays[0] && !trial->is_new[0];
    for (uint32_t node = 1; node < trial->judgement.node_count; node++)
        any |= has_changed(&trial->judgement.nodes[node]) && trial->stays[node] &&
               !trial->is_new[node];
    return any;
}

static void try_night(void *context, void *job)
{
    const struct series *self = context;
    struct trial *trial = job;
    const struct judgement *judgement = &trial->judgement;
    size_t night = trial->nights.first;
    trial_free(trial);
    trial->judgement = judge_pair(self, night, night - 1, night, &trial->members);
    bool is_spread = verdict_is_worse(net_of(judgement, NULL).spread_verdict), any = is_spread;
    for (uint32_t node = 1; node < judgement->node_count; node++)
        any |= has_changed(&judgement->nodes[node]);
    if (!any)
        return;
    trial->stays = allocate(judgement->node_count, sizeof *trial->stays);
    trial->is_new = allocate(judgement->node_count, sizeof *trial->is_new);
    confirm(self, judgement, night, night - 1, night + 1, trial->stays);
    trial->stays[0] &= is_spread || self->options->ignore_count;
    for (size_t back = 2; back <= LOOK_BACK && back <= night && is_in_doubt(trial); back++)
        confirm(self, judgement, night, night - back, night, trial->is_new);
}

/* Node 0 stands for a rise that is spread thinly. */
static void add_change(struct series *self, uint32_t node, size_t night, struct finding finding,
                       const struct naming *names, double total)
{
    const struct run *run = &self->runs.list.items[night];
    struct arena *arena = self->options->arena;
    if (finding.verdict == SUSPECT) /* two nights on each side are enough for a verdict */
        finding.verdict = REGRESSED;
    struct judged change = judged_of(names, node, &finding, total, arena);
    change.series = arena_string(arena, run->series);
    change.run = arena_string(arena, run->name);
    change.build = arena_string(arena, run->build);
    change.taken_at = arena_string(arena, run->taken_at);
    change.previous_build = arena_string(arena, run[-1].build);
    change.night = night;
    vector_push(&self->changes->list, change);
}

static bool lasts(const struct trial *trial, uint32_t node)
{
    return trial->stays[node] && trial->is_new[node];
}

static bool record_night(void *context, void *job)
{
    struct series *self = context;
    struct trial *trial = job;
    const struct judgement *judgement = &trial->judgement;
    size_t night = trial->nights.first;
    tracks_describe_step(&self->tracks, night, judgement->is_exact);
    /* Where nearly everything changed, the rest would seem to drift the other way. */
    if (effect_is_real(&judgement->price))
        for (uint32_t node = 1; node < judgement->node_count; node++)
            tracks_cut(&self->tracks, node, night);
    if (!trial->stays)
        return true;

    /* The night before was no spike if it began a lasting change itself. */
    const struct judged *changes = self->changes->list.items;
    for (size_t i = self->changes->list.count; i-- && changes[i].night + 1 == night;)
        trial->is_new[changes[i].node] = true;
    AUTO(naming) names = {0};
    if (!naming_read(&names, judgement, self->options, self->error))
        return false;
    struct net net = net_of(judgement, &names);
    double total = judgement->totals[BASE], rest = net.all;
    size_t first = self->changes->list.count;
    for (uint32_t node = 1; node < judgement->node_count; node++) {
        const struct finding *finding = &judgement->nodes[node];
        if (!has_changed(finding))
            continue;
        bool is_lasting =
            lasts(trial, node) && (finding->verdict != MOVED || lasts(trial, finding->counterpart));
        if (is_lasting)
            tracks_cut(&self->tracks, node, night);
        if (is_ignored(&names, node))
            continue;
        rest -= percent_of(added_change(finding), total);
        if (is_lasting)
            add_change(self, node, night, *finding, &names, total);
    }
    if (verdict_is_worse(net.spread_verdict) && lasts(trial, 0)) {
        struct measure all = {{total}, total * net.spread / 100};
        add_change(self, 0, night, (struct finding){all, .verdict = REGRESSED, .is_notable = true},
                   &names, total);
    }
    rest -= verdict_is_worse(net.spread_verdict) ? net.spread : 0;
    if (first < self->changes->list.count) {
        self->changes->list.items[first].rest_pct = rest;
        self->changes->list.items[first].doubt_pct = net.high - net.all;
    }
    return true;
}

/* Its cause is sought in a few nights on each side, which are read again. */
static bool explain_drift(struct series *self, const struct drift *drift)
{
    AUTO(members) members = {0};
    struct sides *sides = &self->sides;
    size_t first = sides->panel.snapshots.count;
    for (size_t night = drift->night - LOOK_BACK; night < drift->night + LOOK_BACK; night++)
        if (sides_add_run(sides, &self->runs.list.items[night]) != OPEN_DONE)
            return false;
    for (size_t i = 0; i < 2 * (size_t)LOOK_BACK; i++) {
        struct member member = sides_member(sides, first + i);
        member.side = i < LOOK_BACK ? BASE : NEW;
        member.weight = 1.0 / LOOK_BACK;
        member.follows = i % LOOK_BACK;
        vector_push(&members.list, member);
    }
    members.whole_graph = sides_whole_graph(sides);
    AUTO(judgement) judgement = judge(&sides->panel.graph, &members, self->options->rules);
    struct finding *finding = &judgement.nodes[drift->node];
    finding->self = (struct measure){
        {drift->before, drift->after}, drift->after - drift->before, .score = drift->score};
    finding->beneath = 0;
    finding->is_notable = true;
    if (finding->verdict != MOVED) {
        finding->moved = 0;
        finding->verdict = finding->self.change > 0 ? REGRESSED : IMPROVED;
        finding->cause = find_cause(&judgement, drift->node);
    }
    AUTO(naming) names = {0};
    if (!naming_read(&names, &judgement, self->options, self->error))
        return false;
    if (!is_ignored(&names, drift->node))
        add_change(self, drift->node, drift->night, *finding, &names, drift->total);
    panel_keep_first(&sides->panel, first);
    panel_keep_first(&sides->whole, first);
    return true;
}

static int oldest_and_largest_first(const struct judged *a, const struct judged *b)
{
    return COMPARE(a->night, b->night) ?: COMPARE(fabs(b->impact_pct), fabs(a->impact_pct));
}

/* Each lasts until the function's next. They must be oldest first. */
static void count_runs(struct series *self)
{
    AUTO_FREE size_t *next = allocate(self->sides.panel.graph.nodes.count, sizeof *next);
    for (size_t i = self->changes->list.count; i--;) {
        struct judged *change = &self->changes->list.items[i];
        change->runs = (double)((next[change->node] ?: self->runs.list.count) - change->night);
        next[change->node] = change->night;
    }
}

static bool list_recorded(struct series *self, const struct runs *runs)
{
    FOR_EACH (run, &runs->list) {
        AUTO(rows) totals = {0};
        if (!store_query(run->store, sql_compare_totals,
                         PARAMETERS({"run", value_integer(run->id)},
                                    {"metric", value_text(self->options->metric)}),
                         &totals, self->error))
            return false;
        if (rows_real(&totals, 0, "total") > 0 ||
            (rows_count(&totals) && !same_string(run->metric, self->options->metric)))
            runs_add(&self->runs, *run);
    }
    return true;
}

static bool find_changes(struct series *self)
{
    size_t count = self->runs.list.count;
    self->tracks = tracks_new(count, self->options->rules);
    if (count < 4) /* a lasting change needs two nights before it, and two from it on */
        return true;
    for (size_t night = 2; night + 1 < count; night += NIGHTS_AT_ONCE) {
        struct range nights = {night, MIN(night + NIGHTS_AT_ONCE, count - 1)};
        if (!slide_window(self, nights) ||
            !pipeline_run((struct pipeline){self, sizeof(struct trial), .work = try_night,
                                            .fold = record_night, .release = trial_free,
                                            .items = nights, .batch_size = 1}))
            return false;
    }
    AUTO(drifts) drifts = tracks_find_drifts(&self->tracks);
    FOR_EACH (drift, &drifts.list)
        if (!explain_drift(self, drift))
            return false;
    return true;
}

bool compare_series(struct runs *runs, const struct compare_options *options,
                    struct judged_list *changes, struct error *error)
{
    if (!stage_expect_runs(options->query, runs->list.count))
        return false;
    /* Damage shows only when a run is read, and then the search starts over without it. */
    for (;; changes->list.count = 0) {
        AUTO(series) self = {options, .changes = changes, .error = error};
        self.sides = sides_new(options);
        if (list_recorded(&self, runs) && find_changes(&self)) {
            judged_sort(changes, oldest_and_largest_first);
            count_runs(&self);
            return true;
        }
        if (!self.unread || !run_skip_damaged(options->query, runs, self.unread))
            return false;
    }
}

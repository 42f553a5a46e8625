#include "compare/model/drift.h"

#include "base/pipeline.h"

#include <math.h>

enum { SHORTEST_STRETCH = 3 };

struct night {
    double total, rate; /* samples for each unit of cost */
    double scale;       /* as a logarithm */
    bool is_exact;
    bool has_same_work; /* as the night before, counted exactly */
};

struct track {
    uint32_t key; /* its node, and whether that is of the runs as wholes */
    float *costs; /* logarithms; NAN where it is too small */
    bool *cuts;
};

#define OF_WHOLE (UINT32_C(1) << 31)

struct tracks tracks_new(size_t nights, struct judge_rules rules)
{
    return (struct tracks){nights, rules};
}

void tracks_free(struct tracks *tracks)
{
    FOR_EACH (track, &tracks->functions) {
        free(track->costs);
        free(track->cuts);
    }
    table_free(&tracks->functions);
    free(tracks->scales.items);
}

static struct track *track_of(struct tracks *tracks, uint32_t key)
{
    struct track *track = table_intern(&tracks->functions, (struct track){key});
    if (track->costs)
        return track;
    track->costs = allocate(tracks->nights, sizeof *track->costs);
    track->cuts = allocate(tracks->nights, sizeof *track->cuts);
    for (size_t night = 0; night < tracks->nights; night++)
        track->costs[night] = NAN;
    return track;
}

static void add_costs(struct tracks *tracks, const struct snapshot *snapshot, uint32_t mark)
{
    double least =
        snapshot->total * fmax(tracks->rules.min_impact, tuning.min_impact / 10) / 100 / 2;
    for (uint32_t node = 1; node < snapshot->nodes.count; node++)
        if (snapshot->nodes.items[node].self >= least)
            track_of(tracks, node | mark)->costs[tracks->scales.count] =
                (float)log(snapshot->nodes.items[node].self);
}

void tracks_add(struct tracks *tracks, const struct snapshot *snapshot,
                const struct snapshot *whole)
{
    add_costs(tracks, snapshot, 0);
    if (whole != snapshot)
        add_costs(tracks, whole, OF_WHOLE);
    vector_push(&tracks->scales, (struct night){whole->total, whole->samples_per_unit, 0,
                                                whole->kind == KIND_EXACT});
}

void tracks_describe_step(struct tracks *tracks, size_t night, bool is_exact)
{
    tracks->exact_steps += is_exact ? 1 : -1;
    tracks->scales.items[night].has_same_work = is_exact;
}

void tracks_cut(struct tracks *tracks, uint32_t node, size_t night)
{
    struct track *track = table_find(&tracks->functions, node);
    if (track)
        track->cuts[night] = true;
}

static double median_cost(const struct tracks *tracks, const struct track *track, double *scratch)
{
    size_t count = 0;
    for (size_t night = 0; night < tracks->nights; night++)
        if (!isnan(track->costs[night]))
            scratch[count++] = track->costs[night];
    return 2 * count >= tracks->nights ? exp(median(scratch, count)) : 0;
}

/* Each night is held against every function's median over the series, so that errors do not pile
 * up. What they all gain over a step of the same work is no scale. */
static void scale_nights(struct tracks *tracks)
{
    size_t functions = tracks->functions.count;
    uint32_t mark = 0;
    double all = 0, gained = 0;
    if (tracks->exact_steps > 0 || tracks->rules.normalize == NORMALIZE_NONE)
        return;
    FOR_EACH (track, &tracks->functions)
        mark |= track->key & OF_WHOLE;
    AUTO_FREE double *own = allocate(tracks->nights + functions, sizeof *own);
    AUTO_FREE double *usual = allocate(functions, sizeof *usual);
    AUTO_FREE double *shares = allocate(functions, sizeof *shares);
    for (size_t i = 0; i < functions; i++) {
        const struct track *track = &tracks->functions.items[i];
        all += usual[i] = (track->key & OF_WHOLE) == mark ? median_cost(tracks, track, own) : 0;
    }
    for (size_t i = 0; i < functions; i++)
        shares[i] = usual[i] / all;
    for (size_t night = 0; night < tracks->nights; night++) {
        for (size_t i = 0; i < functions; i++)
            own[i] = exp((double)tracks->functions.items[i].costs[night]);
        struct night *whole = &tracks->scales.items[night];
        whole->scale = tracks->rules.normalize == NORMALIZE_TOTAL
                           ? log(whole->total != 0 ? whole->total : 1)
                           : common_factor(usual, own, shares, functions).shift;
        gained = whole->has_same_work ? whole->scale - whole[-1].scale : gained;
        whole->scale -= gained;
    }
}

/* One function's nights. Running sums give the mean of any stretch in two look-ups. */
struct search {
    const struct tracks *tracks;
    double *scaled, *sums, *steps;
    struct noise noise;
    bool *splits;
};

static void search_free(struct search *self)
{
    free(self->scaled);
    free(self->sums);
    free(self->steps);
    free(self->splits);
}

/* A running median of three removes a spike, and leaves a step where it is. */
static void add_up_smoothed(struct search *self, struct range nights)
{
    self->sums[nights.first] = 0;
    for (size_t night = nights.first; night < nights.end; night++) {
        size_t middle = night == nights.first     ? night + 1
                        : night + 1 == nights.end ? night - 1
                                                  : night;
        const double *y = &self->scaled[middle - 1];
        self->sums[night + 1] = self->sums[night] + middle_of(y[0], y[1], y[2]);
    }
}

static struct drift split_at(const struct search *self, struct range nights, size_t night)
{
    const double *sums = self->sums;
    const struct night *own = &self->tracks->scales.items[night - 1];
    double earlier = (double)(night - nights.first), later = (double)(nights.end - night);
    double before = (sums[night] - sums[nights.first]) / earlier,
           after = (sums[nights.end] - sums[night]) / later;
    return (struct drift){0,
                          night,
                          before,
                          after,
                          own->total,
                          (after - before) / sqrt(1 / earlier + 1 / later),
                          {earlier, later}};
}

/* Turns its logarithms into costs, at the scale of the night before it. The function's part of the
 * error rate is shared among all its splits. */
static bool is_change(const struct search *self, struct drift *drift)
{
    const struct tracks *tracks = self->tracks;
    const struct night *night = &tracks->scales.items[drift->night - 1];
    drift->before = exp(drift->before + night->scale);
    drift->after = exp(drift->after + night->scale);
    double lower = lesser(drift->before, drift->after),
           stake =
               lower / drift->total / (double)(tracks->nights * (tracks->rules.comparisons ?: 1));
    struct effect effect = effect_between(
        self->noise, (double[]){night->rate * drift->before, night->rate * drift->after},
        drift->nights, stake);
    drift->score = effect.score;
    return effect_is_real(&effect) &&
           fabs(drift->after - drift->before) >= least_counted(tracks->rules, lower, drift->total);
}

static void split_stretch(struct search *self, struct range whole)
{
    VECTOR(struct range) pending = {0};
    for (vector_push(&pending, whole); pending.count;) {
        struct range nights = pending.items[--pending.count];
        struct drift best = {0};
        for (size_t night = nights.first + SHORTEST_STRETCH; night + SHORTEST_STRETCH <= nights.end;
             night++) {
            struct drift drift = split_at(self, nights, night);
            best = fabs(drift.score) > fabs(best.score) ? drift : best;
        }
        if (!best.night || !is_change(self, &best))
            continue;
        self->splits[best.night] = true;
        vector_push(&pending, (struct range){nights.first, best.night});
        vector_push(&pending, (struct range){best.night, nights.end});
    }
    free(pending.items);
}

static size_t next_split(const struct search *self, size_t night, size_t end)
{
    while (++night < end && !self->splits[night])
        continue;
    return night;
}

/* A split stands if the stretches that are left on its two sides still differ. */
static void search_stretch(struct search *self, uint32_t node, struct range nights,
                           struct drifts *found)
{
    add_up_smoothed(self, nights);
    split_stretch(self, nights);
    for (size_t first = nights.first, night = next_split(self, first, nights.end);
         night < nights.end;) {
        size_t end = next_split(self, night, nights.end);
        struct drift drift = split_at(self, (struct range){first, end}, night);
        drift.node = node;
        if (is_change(self, &drift))
            vector_push(&found->list, drift);
        self->splits[night] = false;
        first = night;
        night = end;
    }
}

static void learn_noise(struct search *self, const struct track *track)
{
    const struct night *nights = self->tracks->scales.items;
    size_t steps = 0;
    for (size_t night = 0; night < self->tracks->nights; night++) {
        self->scaled[night] = track->costs[night] - nights[night].scale;
        steps +=
            night && !isnan(self->steps[steps] = self->scaled[night] - self->scaled[night - 1]);
    }
    struct variance own = variance_of_steps(self->steps, steps, tuning.stray, 0);
    self->noise =
        self->tracks->exact_steps > 0
            ? (struct noise){0}
            : (struct noise){0, own.value + 1e-10, greater(own.freedom, 1), !nights->is_exact};
}

struct drifts tracks_find_drifts(struct tracks *tracks)
{
    size_t nights = tracks->nights;
    AUTO(search)
    self = {tracks, allocate(nights, sizeof(double)), allocate(nights + 1, sizeof(double)),
            allocate(nights, sizeof(double)), .splits = allocate(nights, sizeof(bool))};
    struct drifts found = {0};
    scale_nights(tracks);
    FOR_EACH (track, &tracks->functions) {
        if (track->key & OF_WHOLE)
            continue;
        learn_noise(&self, track);
        for (size_t first = 0, end = 1; first < nights; first = end++) {
            while (end < nights && !track->cuts[end] &&
                   !isnan(track->costs[end - 1] + track->costs[end]))
                end++;
            if (end - first >= 2 * (size_t)SHORTEST_STRETCH)
                search_stretch(&self, track->key, (struct range){first, end}, &found);
        }
    }
    return found;
}

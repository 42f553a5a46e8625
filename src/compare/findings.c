#include "compare/findings.h"

#include "base/sort.h"
#include "base/table.h"

#include <math.h>

/* A cause in one series, or in any. */
struct hit {
    struct hit_key {
        uint64_t night, cause, series;
    } key;
    struct judged sum;
    uint32_t finding, night;
};

struct gathering {
    TABLE(struct hit) hits, findings, nights;
};

static void gathering_free(struct gathering *self)
{
    table_free(&self->hits);
    table_free(&self->findings);
    table_free(&self->nights);
}

static void add_function(struct gathering *self, const struct judged *judged, bool is_inclusive)
{
    struct judged first = *judged;
    first.cause = judged->cause ?: judged->function;
    first.impact_pct = 0;
    struct hit_key key = {text_digest(text_of(night_of(judged))),
                          text_digest(text_of(first.cause)) ^
                              text_digest(text_of(first.metric ?: first.measure)) << 1,
                          text_digest(text_of(judged->series))};
    struct judged *sum = &table_intern(&self->hits, (struct hit){key, first})->sum;
    if (judged->verdict < sum->verdict)
        *sum = first;
    if (judged->verdict > sum->verdict)
        return;
    if (!is_inclusive)
        sum->impact_pct += judged->added_pct;
    else if (fabs(judged->impact_pct) > fabs(sum->impact_pct)) /* they overlap */
        sum->impact_pct = judged->impact_pct;
    sum->symptoms += !same_string(judged->function, first.cause);
}

static int worst_first(const struct hit *a, const struct hit *b)
{
    return COMPARE(a->sum.verdict, b->sum.verdict)
               ?: COMPARE(fabs(b->sum.impact_pct), fabs(a->sum.impact_pct));
}

/* A finding is as bad as its worst hit. */
static void join_hits(struct gathering *self)
{
    FOR_EACH (hit, &self->hits) {
        struct hit_key key = {hit->key.night, hit->key.cause};
        hit->night = table_intern_id(&self->nights, (struct hit){{key.night}});
        hit->finding = table_intern_id(&self->findings, (struct hit){key, hit->sum});
        struct hit *finding = &self->findings.items[hit->finding];
        if (worst_first(hit, finding) < 0)
            finding->sum = hit->sum;
    }
}

static int by_finding(const void *context, uint32_t a, uint32_t b)
{
    const struct gathering *self = context;
    const struct hit *one = &self->hits.items[a], *other = &self->hits.items[b];
    const struct hit *findings = self->findings.items;
    return COMPARE(one->night, other->night)
               ?: worst_first(&findings[one->finding], &findings[other->finding])
               ?: COMPARE(one->finding, other->finding)
               ?: worst_first(one, other)
               ?: COMPARE(a, b);
}

struct findings findings_of(const struct judged_list *judged, bool is_inclusive)
{
    AUTO(gathering) self = {0};
    FOR_EACH (one, &judged->list)
        if (one->verdict <= IMPROVED)
            add_function(&self, one, is_inclusive);
    join_hits(&self);

    const struct hit *hits = self.hits.items;
    AUTO_FREE uint32_t *order =
        sort_positions((struct ordering){self.hits.count, &self, .compare = by_finding});
    struct findings findings = {0};
    for (size_t i = 0; i < self.hits.count; i++)
        vector_push(&findings.hits.list, hits[order[i]].sum);
    for (size_t i = 0; i < self.hits.count; i++) {
        if (!i || hits[order[i]].finding != hits[order[i - 1]].finding)
            vector_push(&findings.causes, (struct cause){&findings.hits.list.items[i]});
        vector_last(&findings.causes)->count++;
    }
    return findings;
}

void findings_free(struct findings *findings)
{
    judged_list_free(&findings->hits);
    free(findings->causes.items);
}

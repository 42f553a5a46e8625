#include "compare/findings.h"

#include "base/json.h"
#include "base/sort.h"
#include "base/table.h"
#include "compare/compare.h"

#include <math.h>

/* A cause in one series, or in any. */
struct hit {
    struct hit_key {
        uint64_t night, cause, series;
    } key;
    size_t row;
    enum verdict verdict;
    double impact;
    int64_t symptoms;
    uint32_t finding, night;
};

struct gathering {
    const struct rows *judged;
    TABLE(struct hit) hits, findings, nights;
};

static void gathering_free(struct gathering *self)
{
    table_free(&self->hits);
    table_free(&self->findings);
    table_free(&self->nights);
}

static const char *cause_of(const struct rows *judged, size_t row)
{
    return rows_string(judged, row, "cause") ?: rows_string(judged, row, "function");
}

const char *night_of(const struct rows *changes, size_t row)
{
    return rows_string(changes, row, "build") ?: rows_string(changes, row, "run");
}

static void add_row(struct gathering *self, size_t row, const char *night, bool is_inclusive)
{
    const struct rows *judged = self->judged;
    enum verdict verdict = verdict_named(rows_string(judged, row, "verdict"));
    if (verdict > IMPROVED)
        return;
    struct hit_key key = {text_digest(text_of(night)), text_digest(text_of(cause_of(judged, row))),
                          text_digest(text_of(rows_string(judged, row, "series")))};
    struct hit *hit = table_intern(&self->hits, (struct hit){key, row, verdict});
    double impact = rows_real(judged, row, "impact_pct");
    if (verdict < hit->verdict)
        *hit = (struct hit){key, row, verdict};
    if (verdict > hit->verdict)
        return;
    if (!is_inclusive)
        hit->impact += impact;
    else if (fabs(impact) > fabs(hit->impact)) /* they overlap */
        hit->impact = impact;
    hit->symptoms += !same_string(rows_string(judged, row, "function"), cause_of(judged, row));
}

static int worst_first(const struct hit *a, const struct hit *b)
{
    return COMPARE(a->verdict, b->verdict) ?: COMPARE(fabs(b->impact), fabs(a->impact));
}

/* A finding is as bad as its worst hit. */
static void join_hits(struct gathering *self)
{
    FOR_EACH (hit, &self->hits) {
        struct hit_key key = {hit->key.night, hit->key.cause};
        hit->night = table_intern_id(&self->nights, (struct hit){{key.night}});
        hit->finding = table_intern_id(&self->findings, (struct hit){key, .verdict = VERDICTS});
        struct hit *finding = &self->findings.items[hit->finding];
        if (worst_first(hit, finding) < 0)
            *finding = (struct hit){key, .verdict = hit->verdict, .impact = hit->impact};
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

struct rows findings_of(const struct rows *judged, bool by_night, bool is_inclusive)
{
    AUTO(gathering) self = {judged};
    for (size_t row = 0; row < rows_count(judged); row++)
        add_row(&self, row, by_night ? night_of(judged, row) : NULL, is_inclusive);
    join_hits(&self);

    AUTO_FREE uint32_t *order =
        sort_positions((struct ordering){self.hits.count, &self, .compare = by_finding});
    struct rows findings = {0};
    rows_add_columns(&findings, "finding cause series verdict impact_pct symptoms reason row");
    for (size_t i = 0; i < self.hits.count; i++) {
        const struct hit *hit = &self.hits.items[order[i]];
        rows_add_row(
            &findings,
            (struct value[]){value_integer(hit->finding), value_text(cause_of(judged, hit->row)),
                             rows_get(judged, hit->row, "series"),
                             value_text(verdict_names[hit->verdict]), value_real(hit->impact),
                             value_integer(hit->symptoms), rows_get(judged, hit->row, "reason"),
                             value_integer((int64_t)hit->row)});
    }
    return findings;
}

size_t finding_end(const struct rows *findings, size_t first)
{
    size_t end = first;
    while (end < rows_count(findings) &&
           rows_integer(findings, end, "finding") == rows_integer(findings, first, "finding"))
        end++;
    return end;
}

struct rows findings_folded(const struct rows *findings, const struct rows *judged)
{
    struct rows folded = {0};
    rows_add_columns(&folded, "cause verdict impact_pct reason series");
    bool has_commits = rows_has_column(judged, "commits");
    if (has_commits)
        rows_add_column(&folded, "commits");
    for (size_t first = 0, end; first < rows_count(findings); first = end) {
        AUTO(buffer) series = {0};
        end = finding_end(findings, first);
        for (size_t row = first; row < end; row++)
            json_push(&series, rows_get(findings, row, "series"));
        size_t source = (size_t)rows_integer(findings, first, "row");
        rows_add_row(&folded,
                     (struct value[]){
                         rows_get(findings, first, "cause"), rows_get(findings, first, "verdict"),
                         rows_get(findings, first, "impact_pct"),
                         rows_get(findings, first, "reason"), json_pushed(&series),
                         has_commits ? rows_get(judged, source, "commits") : value_null()});
    }
    return folded;
}

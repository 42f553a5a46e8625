#include "base/sort.h"

#include "base/memory.h"
#include "base/pipeline.h"

enum { SHORT_BUCKET = 32, BUCKETS_A_STRETCH = 512, MANY_ITEMS = 50000 };

static int compare_positions(const void *a, const void *b, void *context)
{
    const struct ordering *ordering = context;
    return ordering->compare(ordering->context, *(const uint32_t *)a, *(const uint32_t *)b);
}

static size_t bucket_of(const struct ordering *ordering, uint32_t item)
{
    return ordering->bucket ? ordering->bucket(ordering->context, item) : 0;
}

/* Most buckets are short and nearly in order, which suits insertion. */
static void sort_bucket(struct ordering *ordering, uint32_t *positions, size_t count)
{
    if (count > SHORT_BUCKET) {
        qsort_r(positions, count, sizeof *positions, compare_positions, ordering);
        return;
    }
    for (size_t i = 1; i < count; i++) {
        uint32_t item = positions[i];
        size_t at = i;
        for (; at && ordering->compare(ordering->context, positions[at - 1], item) > 0; at--)
            positions[at] = positions[at - 1];
        positions[at] = item;
    }
}

/* Buckets are independent, so stretches of them are sorted on all cores. */
struct sorting {
    struct ordering *ordering;
    uint32_t *positions;
    const uint32_t *ends; /* of each bucket */
};

static void sort_stretch(void *context, void *job)
{
    const struct sorting *sorting = context;
    const struct range *stretch = job;
    for (size_t bucket = stretch->first; bucket < stretch->end; bucket++) {
        size_t start = bucket ? sorting->ends[bucket - 1] : 0;
        sort_bucket(sorting->ordering, sorting->positions + start, sorting->ends[bucket] - start);
    }
}

uint32_t *sort_positions(struct ordering ordering)
{
    size_t buckets = ordering.bucket ? ordering.buckets : 1;
    uint32_t *positions = allocate(ordering.count, sizeof *positions);
    /* Where each bucket's next item goes: at first its start, and in the end its end. */
    AUTO_FREE uint32_t *next = allocate(buckets + 1, sizeof *next);

    for (uint32_t item = 0; item < ordering.count; item++)
        next[bucket_of(&ordering, item) + 1]++;
    for (size_t bucket = 1; bucket < buckets; bucket++)
        next[bucket] += next[bucket - 1];
    for (uint32_t item = 0; item < ordering.count; item++)
        positions[next[bucket_of(&ordering, item)]++] = item;

    struct sorting sorting = {&ordering, positions, next};
    pipeline_run((struct pipeline){
        &sorting, sizeof(struct range), .work = sort_stretch, .items = {0, buckets},
        .batch_size = ordering.count < MANY_ITEMS ? buckets : BUCKETS_A_STRETCH});
    return positions;
}

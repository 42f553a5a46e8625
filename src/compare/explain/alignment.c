#include "compare/explain/alignment.h"

#include "base/table.h"

#include <math.h>

/* What a pairing gains and loses. Two equal costs outweigh a change of distance, and two that are
 * merely of one size do not. */
#define FOR_ANY_PAIR 0.25
#define FOR_EQUAL_COSTS 0.5
#define AGAINST_A_NEW_DISTANCE 0.9
#define AGAINST_THE_FIRST_DISTANCE 0.2

/* The best chain of pairs so far, by its last pair. Pairs are numbered from 1, row by row. */
struct chain {
    double score;
    uint32_t pair;
};

struct chain_at_distance {
    int64_t key;
    struct chain chain;
};

static struct chain better(struct chain a, struct chain b)
{
    return b.score > a.score ? b : a;
}

static double likeness(const struct line_cost *a, const struct line_cost *b)
{
    return fmin(a->cost, b->cost) / fmax(a->cost, b->cost);
}

bool costs_are_equal(const struct line_cost *a, const struct line_cost *b)
{
    return likeness(a, b) > 0.999;
}

static double gain_of(const struct line_cost *a, const struct line_cost *b)
{
    return FOR_ANY_PAIR + likeness(a, b) + FOR_EQUAL_COSTS * pow(likeness(a, b), 32);
}

static void pair_up(struct line_cost *a, struct line_cost *b)
{
    a->partner = b;
    b->partner = a;
}

static void pair_in_order(struct line_cost *base, size_t base_count, struct line_cost *new,
                          size_t new_count)
{
    AUTO_FREE uint32_t *before = allocate(base_count * new_count + 1, sizeof *before);
    /* By column: the best that ends in an earlier row, and in an earlier column. */
    AUTO_FREE struct chain *above = allocate(new_count + 1, sizeof *above);
    TABLE(struct chain_at_distance) distances = {0};
    uint32_t pair = 0;
    for (size_t i = 0; i < base_count; i++) {
        struct chain in_row = {0};
        for (size_t j = 0; j < new_count; j++) {
            int64_t distance = new[j].line - base[i].line;
            struct chain *same =
                &table_intern(&distances, (struct chain_at_distance){distance, {-INFINITY}})->chain;
            struct chain first = {distance ? -AGAINST_THE_FIRST_DISTANCE : 0},
                         jump = {above[j].score - AGAINST_A_NEW_DISTANCE, above[j].pair},
                         best = better(better(*same, first), jump);
            before[++pair] = best.pair;
            *same = (struct chain){best.score + gain_of(&base[i], &new[j]), pair};
            above[j] = better(above[j], in_row);
            in_row = better(in_row, *same);
        }
        above[new_count] = better(above[new_count], in_row);
    }
    for (pair = above[new_count].pair; pair; pair = before[pair])
        pair_up(&base[(pair - 1) / new_count], &new[(pair - 1) % new_count]);
    table_free(&distances);
}

/* Code that has changed places with other code is out of order, but costs what it did. */
static void pair_the_rest(struct line_cost *base, size_t base_count, struct line_cost *new,
                          size_t new_count)
{
    for (size_t i = 0; i < base_count; i++)
        for (size_t j = 0; j < new_count && !base[i].partner; j++)
            if (!new[j].partner && costs_are_equal(&base[i], &new[j]))
                pair_up(&base[i], &new[j]);
}

void align_lines(struct line_cost *base, size_t base_count, struct line_cost *new, size_t new_count)
{
    if (!base_count || !new_count)
        return;
    pair_in_order(base, base_count, new, new_count);
    pair_the_rest(base, base_count, new, new_count);
}

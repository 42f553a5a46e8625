/*
 * Which line of a new build is which line of the old one, told from their costs alone.
 *
 * An edit moves all the lines below it by one distance and leaves most of their costs alone. So the
 * best pairing keeps the order, pairs costs that are alike, and seldom changes the distance.
 */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Time and memory grow with the product of the two counts. */
enum { MOST_ALIGNED_LINES = 4000 };

struct line_cost {
    int64_t line;
    double cost;                     /* above 0 */
    const struct line_cost *partner; /* on the other side, or NULL */
};

/* Sets the partners. Each side is in the order of its lines. */
void align_lines(struct line_cost *base, size_t base_count, struct line_cost *new,
                 size_t new_count);

/* To a thousandth. */
bool costs_are_equal(const struct line_cost *a, const struct line_cost *b);

/* A new profile that is being made from pieces of another. It gets only what is asked for. */
#pragma once

#include "scope/grouping.h"

struct excerpt {
    const struct profile *whole;
    struct profile *part; /* until it is taken */
    struct grouping grouping;
    bool grouped_any; /* the profile knew the group of something */
    TABLE(struct known_origin) origins;
    struct buffer name;
};

/* It starts with the header and the warnings. */
struct excerpt excerpt_begin(const struct profile *whole, struct grouping grouping);
void excerpt_free(struct excerpt *excerpt);

/* Each takes a position in the whole, and gives one in the part. A metric brings its total. */
uint32_t excerpt_metric(struct excerpt *excerpt, uint32_t metric);
uint32_t excerpt_string(struct excerpt *excerpt, uint32_t string);
uint32_t excerpt_span(struct excerpt *excerpt, uint32_t span);
uint32_t excerpt_labels(struct excerpt *excerpt, uint32_t labels);
/* The function, or the one that stands for its group. */
uint32_t excerpt_function(struct excerpt *excerpt, struct origin origin);
/* One that the whole does not have. */
uint32_t excerpt_invent_function(struct excerpt *excerpt, struct text name);

/* A comparison in a sentence or two: what happened to the whole, and then why. */
#pragma once

#include "base/buffer.h"
#include "compare/compare.h"

/* Such as "1.8% slower on equal work". The unit may be NULL. */
void add_net_in_words(struct buffer *words, double net_pct, const char *metric, const char *unit,
                      bool is_thin);

/* From the other columns of the summary, and the functions. */
void add_headline(struct buffer *headline, const struct rows *summary, const struct rows *functions,
                  bool is_narrowed);

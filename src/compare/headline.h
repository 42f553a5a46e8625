/* A comparison in a sentence or two: what happened to the whole, and then why. */
#pragma once

#include "base/buffer.h"
#include "compare/compare.h"

/* Such as "1.8% slower on equal work". The net must be known. */
void add_net_in_words(struct buffer *words, const struct summary *summary);

/* From the rest of the summary, and the functions. */
void add_headline(struct buffer *headline, const struct comparison *comparison);

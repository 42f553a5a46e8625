/* A suite for people: a line for each series, and each cause once with the series that it hit. */
#pragma once

#include "print/print.h"

/* `limit` is for causes, and for series of which there is nothing to say. Markdown always fits in a
 * comment on GitHub. */
void print_suite_diff(const struct printer *printer, struct answer *answer, size_t limit);
/* The newest `limit` findings. */
void print_suite_changes(const struct printer *printer, struct answer *answer, size_t limit);

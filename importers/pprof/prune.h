/* A profile's drop_frames and keep_frames, applied as pprof does when it opens one. A function that
 * matches the first and not the second is dropped with all that it calls, so that its caller bears
 * the cost. */
#pragma once

#include "importers/pprof/index.h"

#define PCRE2_CODE_UNIT_WIDTH 8
#include <pcre2.h>

struct pprof_pruner {
    const struct pprof_index *index;
    pcre2_code *drop, *keep; /* NULL matches nothing */
    pcre2_match_data *match;
    pcre2_match_context *limits;
};

bool pprof_pruner_init(struct pprof_pruner *pruner, const struct pprof_index *index);
void pprof_pruner_free(struct pprof_pruner *pruner);

/* How many of a sample's locations are dropped, from the leaf. Sets `dropped_lines` in the rest. */
bool pprof_prune(struct pprof_pruner *pruner, struct text message,
                 const struct pprof_sample *sample, size_t *dropped);

/* Judged functions, gathered by cause: one cause that hit four series is one finding. */
#pragma once

#include "compare/comparison.h"

/* What a cause did in one series is a hit: the first of its functions that have its worst verdict
 * there, with the `impact_pct` of them all, and the number of `symptoms` among them. */
struct cause {
    const struct judged *hits; /* worst first */
    size_t count;
};

struct findings {
    struct judged_list hits; /* those of each cause in turn */
    VECTOR(struct cause) causes;
};

/* In order of importance. Of lasting changes, each night has causes of its own, oldest first. */
struct findings findings_of(const struct judged_list *judged, bool is_inclusive);
void findings_free(struct findings *findings);

/* What the lasting changes of one night share, in any series: their build, else their run. */
static inline const char *night_of(const struct judged *change)
{
    return change->build ?: change->run;
}

/* Figures for a whole benchmark, such as its wall time. A list owns their strings. */
#pragma once

#include "base/error.h"
#include "base/table.h"
#include "base/text.h"

/* The repeats of one measure of one benchmark. */
struct result {
    uint64_t key;
    const char *benchmark; /* empty for the run as a whole */
    const char *measure, *unit;
    const char *group; /* until results_tell_apart: see struct repeat */
    VECTOR(double) repeats;
};

struct results {
    TABLE(struct result) list;           /* in the order in which they came */
    TABLE(struct measure_unit) measures; /* each has one unit */
    double work;                         /* how much of it the run did; 0 if that is not known */
    struct arena arena;
};

/* One figure, in any unit of units.h or one of its own. */
struct repeat {
    struct text benchmark, measure, unit;
    double value;
    struct text group; /* optional, such as a package: tells benchmarks of one name apart */
};

/* Fails for a value that is not a number of 0 or more, and for a measure in a second unit. The
 * measures that profdb knows, such as `wall`, have theirs from the start. */
bool results_add(struct results *results, struct repeat repeat, struct error *error);
/* From NAME=NUMBER[UNIT]. */
bool results_add_text(struct results *results, const char *text, struct error *error);
/* Adds all of `more`, and empties that. */
bool results_take(struct results *results, struct results *more, struct error *error);
/* Forgets the groups. A benchmark's name that is in several becomes "NAME (GROUP)". */
bool results_tell_apart(struct results *results, struct error *error);
void results_free(struct results *results);

/* The rise of a measure, or of a metric of that name, that passes by default, in percent. NAN if it
 * has none. */
double usual_allowance(const char *measure);

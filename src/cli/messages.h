/* What goes to standard error: notes, warnings, errors and progress. Users' text stays text. */
#pragma once

#include "profile/profile.h"

/* One line, after the program's name. */
PRINTF_LIKE(1, 2) void say(const char *format, ...);
/* One line, as it is. */
PRINTF_LIKE(1, 2) void say_plainly(const char *format, ...);
void say_error(const struct error *error);
/* Each after `lead`. */
void say_warnings(const struct profile *profile, const char *lead);

/* "s", unless the count is 1. */
static inline const char *plural(size_t count)
{
    return count == 1 ? "" : "s";
}

/* A bar that appears on a terminal once the work has taken long enough to wonder about. */
struct progress_bar {
    size_t done_before, total; /* bytes; the total is 0 if unknown */
    double started, drawn;     /* seconds; 0 for not yet */
};

/* Has the type of read_options.on_progress. */
void progress_bar_update(void *bar, size_t bytes);
void progress_bar_clear(struct progress_bar *bar);

/* Points in time, as ISO 8601 text and as seconds since 1970. */
#pragma once

#include "base/text.h"

#include <time.h>

enum { SECONDS_A_DAY = 24 * 60 * 60 };

struct timestamp {
    char text[sizeof "2026-01-01T00:00:00Z"];
};

/* Takes a date and, if they follow it, a time and a zone. Without a zone it is UTC. */
bool timestamp_take(struct text *text, time_t *time);
/* The same for a whole string. */
bool timestamp_parse(const char *string, time_t *time);
struct timestamp timestamp_format(time_t time);

/* Whether it is more than a week from now, which no time zone or usual drift explains. */
bool timestamp_is_far_ahead(time_t moment);

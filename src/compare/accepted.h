/* Rises that a user has accepted. They pass until they rise further. */
#pragma once

#include "compare/naming.h"

struct acceptance {
    const char *function, *reason, *accepted_at;
    struct comparison since; /* from the runs that it was accepted in, to the new side */
};

struct acceptances {
    VECTOR(struct acceptance) list; /* oldest first */
    struct rows stored;             /* holds their strings */
};

void acceptances_free(struct acceptances *acceptances);

/* Whether accepting that name accepts a function with this cause, which may be NULL. */
bool acceptance_covers(const char *accepted, const char *function, const char *cause);

/* The function as that comparison judged it, if it has risen there; else NULL. */
const struct judged *find_rise(const struct comparison *since, const char *function);

/* What acceptances say of a function that has risen. Both are NULL if none covers it. */
struct ruling {
    const struct acceptance *accepted_by;
    const char *further_cause; /* of a rise past what was accepted */
};

struct ruling acceptances_rule(const struct acceptances *acceptances, const struct naming *names,
                               uint32_t node);

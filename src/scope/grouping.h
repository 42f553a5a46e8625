/* What costs are added up by, and the name of the group that a cost falls into. */
#pragma once

#include "base/buffer.h"
#include "profile/profile.h"

struct grouping {
    enum { BY_FUNCTION, BY_LINE, BY_FILE, BY_DIRECTORY, BY_MODULE, BY_NAMESPACE, BY_LABEL } by;
    const char *label; /* its key */
};

/* NULL is by function. */
bool grouping_parse(const char *text, struct grouping *grouping, struct error *error);

/* Whether one function's cost can fall into several groups, by where in it that arose. */
static inline bool grouping_is_by_place(struct grouping grouping)
{
    return grouping.by == BY_LINE || grouping.by == BY_FILE || grouping.by == BY_DIRECTORY;
}

/* Where a cost arose: in a function, at a span if that is known, under a thread and labels. */
struct origin {
    uint32_t function, span, thread, labels;
};

/* Sets `name`. False if the profile does not say, and the name is then one that stands for that. */
bool grouping_name(struct grouping grouping, const struct profile *profile, struct origin origin,
                   struct buffer *name);

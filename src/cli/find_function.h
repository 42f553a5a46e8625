/* From the FUNCTION on a command line to rows of the table `functions`. */
#pragma once

#include "cli/session.h"

/* One function as a user sees it, which may be several rows: its source moves between builds. */
struct found_function {
    struct value ids; /* a JSON array, for :functions */
    const char *name, *symbol, *stable_name, *location;
    size_t count;
};

enum sameness { SAME_SYMBOL, SAME_STABLE_NAME };

/* Fails with a list if it matches several, and with the nearest names if it matches none. */
bool find_function(struct session *session, const char *pattern, struct runs *runs,
                   enum sameness sameness, struct found_function *found);

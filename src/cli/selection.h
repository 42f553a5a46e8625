/* From the RUNS on a command line to stored runs. Files go into a temporary warehouse. */
#pragma once

#include "cli/session.h"

struct selection {
    const char *text;
    struct runs *runs; /* to be filled in */
    bool any_series;
    bool keep_sources; /* of files */
    const int *policy; /* an enum conflict_policy for the files of a directory; NULL for hottest */
};

/* Opens the warehouse to read, or if there are files, a temporary one with all selected runs. */
bool select_to_read(struct session *session, struct selection *selections, size_t count);

static inline bool select_runs(struct session *session, const char *text, struct runs *runs)
{
    return select_to_read(session, &(struct selection){.text = text, .runs = runs}, 1);
}

/* In the warehouse that is open. Files are not accepted. */
bool select_stored(struct session *session, struct selection selection);

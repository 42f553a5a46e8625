/* Whether one commit is slower than another, and which of those between them made it so. */
#pragma once

#include "measure/record.h"
#include "query/answer.h"
#include "query/request.h"

struct bisect_request {
    const char *base, *new; /* revisions */
    const char *setup;
    struct subject subject;
    double budget; /* in seconds; may be NOT_GIVEN */
    bool ends_only;
    const struct request *rules; /* diff's options */
};

/*
 * Gives diff's answer for the two ends. Its table `commits` has the guilty one, or those that could
 * not be told apart. `lines` has the lines of the cause that rose, and `search` one row about the
 * search: its outcome, a sentence, and what it cost.
 */
bool bisect(struct context *context, const struct bisect_request *request, struct answer *answer);

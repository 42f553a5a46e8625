/* How much work each side did: what the user says, else what the counts of calls show. */
#pragma once

#include "compare/model/members.h"
#include "query/request.h"

/* By enum workload. */
extern const char *const workload_names[];

/* What the runs themselves show. */
enum workload workload_shown(const struct members *members);

/* Whether the members' `work` has risen as their input never did, and left a part of the program
 * behind. That is how a loop around the rest looks. */
bool is_more_than_input(const struct members *members);

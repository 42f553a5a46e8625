/* How much work each side did: what the user says, else what the counts of calls show. */
#pragma once

#include "compare/model/members.h"
#include "query/request.h"

/* By enum workload. */
extern const char *const workload_names[];

/* What the runs themselves show. */
enum workload workload_shown(const struct members *members);

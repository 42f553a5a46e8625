/* From the cause of a change to the commits that may be behind it. */
#pragma once

#include "query/query.h"

/*
 * Adds the table `commits`: build, cause, commit and subject. With --repo, it also gives the judged
 * rows of diff or changes a last column `commits`: an array of those between the two builds that
 * touched the cause's lines, else its file. It is null where that cannot be told.
 */
bool answer_add_commits(struct query *query, struct rows *judged, struct answer *answer);

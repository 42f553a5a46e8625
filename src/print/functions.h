/* Rewording the column `function` for people, in rows that also have module, file and line. */
#pragma once

#include "base/rows.h"

/* A function gets its place after its name if `among` has several of that name. */
void tell_namesakes_apart(struct rows *rows, const struct rows *among);
/* Where several rows have one name, a `symbol` that continues the name takes its place. */
void tell_overloads_apart(struct rows *rows);
/* By the column `depth`. */
void indent_by_depth(struct rows *rows);

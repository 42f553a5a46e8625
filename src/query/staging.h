/*
 * Bringing the runs that a request names into one warehouse, so that SQL can ask about them.
 *
 * With files or a scope, that is a temporary one. Each run keeps its id there, and has only the
 * parts that the operation reads.
 */
#pragma once

#include "query/query.h"

/* Sets the query's store, and adds its files to its runs. */
bool stage_sides(struct query *query, const struct needs *needs, bool narrows);
/* Stages further runs, if the query is narrowed. Those that are damaged, or that the scope
 * cannot be applied to, are taken off the list. */
bool stage_more(struct query *query, struct runs *runs);

/* Before that many runs are read in turn: keeps memory from following their number. */
bool stage_expect_runs(struct query *query, size_t count);

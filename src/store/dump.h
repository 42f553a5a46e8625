/*
 * The partitioned copy of a warehouse: DIR/TABLE/series=S/date=D/KEY.jsonl.zst, a file for each
 * table and run.
 *
 * A run's file in `runs` is the first to go and the last to come, and the views join through it, so
 * a reader never sees half a run. DIR/_state/ notes which revision of each run is there.
 */
#pragma once

#include "store/run.h"

enum dump_outcome { DUMP_UNCHANGED, DUMP_ADDED, DUMP_RENEWED, DUMP_OUTCOMES };

/* Makes the folder of every table, and takes runs that the warehouse no longer has out of their
 * sets. */
bool dump_prepare(struct store *store, const char *directory, const struct runs *all,
                  struct error *error);
/* A run that has been deleted since it was listed is unchanged. */
bool dump_run(struct store *store, const char *directory, int64_t run, enum dump_outcome *outcome,
              struct error *error);

/*
 * The partitioned copy of a warehouse: DIR/TABLE/series=S/date=D/KEY.jsonl.zst, a file for each
 * table and run.
 *
 * A run's file in `runs` is the first to go and the last to come, and the views join through it, so
 * a reader never sees half a run. DIR/_state/ notes which revision of each run is there.
 */
#pragma once

#include "store/run.h"

struct dump_tally {
    size_t added, renewed, unchanged;
    size_t
        namesakes; /* added beside a run of the same series, name and date from another warehouse */
};

/* Makes the folder of every table, and takes runs that the warehouse no longer has out of their
 * sets. */
bool dump_prepare(struct store *store, const char *directory, const struct runs *all,
                  struct error *error);
/* A run that has been deleted since it was listed is passed over. */
bool dump_run(struct store *store, const char *directory, int64_t run, struct dump_tally *tally,
              struct error *error);

/* A run's seals: digests of its rows, which tell whether they are still those that were stored. */
#pragma once

#include "store/run.h"

/* Apart, so that the inputs of a run with damaged figures can still be exported. */
enum seal { SEAL_OF_FIGURES, SEAL_OF_SOURCES, SEALS };

/* After a write that has left the run's rows as they are meant to stay. */
bool store_seal_run(struct store *store, int64_t run, struct error *error);
/* The same, but sooner, for a run that store_write_run has just written with all its parts. */
bool store_seal_written_run(struct store *store, const struct run *run, struct error *error);

/* The tables of `detail` in seal.sql, by their numbers there. They are sealed as they are written.
 */
enum sealed_table {
    NOT_SEALED,
    SEALED_BLOCKS = 7,
    SEALED_EDGES,
    SEALED_FRAMES,
    SEALED_BLOCK_COSTS = 11,
    SEALED_EDGE_COSTS,
    SEALED_FRAME_COSTS,
    SEALED_PLACE_SPANS,
    SEALED_PROBES,
    SEALED_PGO_RECORDS,
};

/* What a row, which starts with its run's id, adds to the seal of figures. */
uint64_t seal_of_row(enum sealed_table table, const struct value *row, size_t count);

/* Sets `damage` to what is wrong with the run, or to NULL. Fails only if it could not look. A
 * writer must lay the overlay of archive.h before it inspects an archived run. */
bool store_inspect_run(struct store *store, int64_t run, enum seal seal, const char **damage,
                       struct error *error);
/* The same, but damage is a failure that names the run and the remedy. */
bool store_require_intact(struct store *store, const struct run *run, enum seal seal,
                          struct error *error);

/* Whether the last failure was for an archive that cannot be unpacked. The transaction goes on. */
bool store_met_damage(const struct store *store);

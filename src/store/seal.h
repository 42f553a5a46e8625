/* A run's seals: digests of its rows, which tell whether they are still those that were stored. */
#pragma once

#include "store/run.h"

/* Apart, so that the inputs of a run with damaged figures can still be exported. */
enum seal { SEAL_OF_FIGURES, SEAL_OF_SOURCES, SEALS };

/* After a write that has left the run's rows as they are meant to stay. */
bool store_seal_run(struct store *store, int64_t run, struct error *error);
/* The same, where some rows are packed already. `packed` is the sum of their seal_of_row. */
bool store_seal_packed_run(struct store *store, int64_t run, uint64_t packed, struct error *error);

/* Their numbers in seal.sql, which takes all their columns in order. */
enum sealed_table { SEALED_FRAMES = 9, SEALED_FRAME_COSTS = 13 };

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

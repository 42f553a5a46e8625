/*
 * Packing the detail of a run into the table `archives`, and getting it back.
 *
 * No query knows of this. Before one reads an archived run, temporary views are laid over the
 * tables of detail, and give plain and packed rows alike: see unpacked.c.
 */
#pragma once

#include "store/store.h"

bool store_archive_run(struct store *store, int64_t run, struct error *error);
/* Does nothing to a run that is not archived. */
bool store_restore_run(struct store *store, int64_t run, struct error *error);

/* From now on, a reader sees the detail of archived runs, if `runs` has any. That is an id, a JSON
 * array of them, or a null for all. */
bool store_expect_archived(struct store *store, struct value runs, struct error *error);

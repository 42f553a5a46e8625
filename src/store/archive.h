/*
 * Packing the detail of a run into the table `archives`, and getting it back.
 *
 * No query knows of this. Before one reads an archived run, temporary views are laid over the
 * tables of detail, and give plain and packed rows alike: see unpacked.c.
 */
#pragma once

#include "base/columns.h"
#include "store/bulk.h"

bool store_archive_run(struct store *store, int64_t run, struct error *error);
/* Like store_insert, but packs the rows, which are one run's frames or their costs in key order. */
bool store_pack(struct store *store, struct bulk rows, struct error *error);
/* Does nothing to a run that is not archived. */
bool store_restore_run(struct store *store, int64_t run, struct error *error);

struct section_visitor {
    void (*visit)(void *context, const struct columns *section);
    void *context;
};

/* Unpacks a run's rows of one table, a section at a time, and keeps none. */
bool store_visit_packed(struct store *store, int64_t run, const char *table,
                        struct section_visitor visitor, struct error *error);

/* `runs` is an id, a JSON array of them, or a null for all. */
bool store_any_archived(struct store *store, struct value runs, bool *any, struct error *error);

/* From now on, a reader sees the detail of archived runs, if such `runs` have any. */
bool store_expect_archived(struct store *store, struct value runs, struct error *error);

/* The same on any connection, whatever is archived. While the overlay lies, its names can be
 * written to or dropped only as main.NAME. `overlay` gets what is needed to lift it. */
bool store_lay_overlay(struct store *store, struct rows *overlay, struct error *error);
bool store_lift_overlay(struct store *store, const struct rows *overlay, struct error *error);

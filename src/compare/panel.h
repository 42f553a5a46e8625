/* Runs side by side, as snapshots of one graph. They may lie in different warehouses. */
#pragma once

#include "compare/model/snapshot.h"

struct panel {
    const char *metric;
    const struct rows *renames; /* see struct compare_options */
    bool is_unscoped;           /* read the runs whole, and not as they were narrowed */
    struct graph graph;
    VECTOR(struct snapshot) snapshots;
    TABLE(struct known_function) functions;
    VECTOR(uint32_t) heirs; /* by node: the one that it is a new name for, or 0 */
    struct arena arena;
};

struct panel panel_new(const char *metric, const struct rows *renames, bool is_unscoped);
void panel_free(struct panel *panel);

/* Adds a snapshot of the run, which must outlive it. A function that the snapshot before has under
 * another name, with the same code, keeps its node. */
bool panel_add(struct panel *panel, const struct run *run, struct error *error);
/* Forgets all but that many snapshots. */
void panel_keep_first(struct panel *panel, size_t count);

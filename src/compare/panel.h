/* Runs side by side, as snapshots of one graph. They may lie in different warehouses. */
#pragma once

#include "compare/model/snapshot.h"
#include "query/open_run.h"

struct panel {
    struct query *query; /* whose lineage must be settled */
    const char *metric;
    bool is_whole; /* read the runs whole, and not as they are narrowed */
    struct graph graph;
    VECTOR(struct snapshot) snapshots;
    TABLE(struct known_function) functions;
    struct arena arena;
};

struct panel panel_new(struct query *query, const char *metric, bool is_whole);
void panel_free(struct panel *panel);

/* Adds a snapshot of the run, which must outlive it. */
enum opening panel_add(struct panel *panel, const struct run *run);
/* Forgets all but that many snapshots. */
void panel_keep_first(struct panel *panel, size_t count);

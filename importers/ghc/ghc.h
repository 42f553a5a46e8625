/* GHC's cost-centre profiles: what the readers of the text and of the JSON share. */
#pragma once

#include "importers/common/text_report.h"

#define GHC_TITLE "Time and Allocation Profiling Report"
#define GHC_JSON_MARKER "\"cost_centres\""

struct ghc_totals {
    int64_t ticks, bytes;
    double tick_nanoseconds; /* the interval, divided among the processors */
};

struct ghc_report {
    struct ghc_totals totals;
    uint32_t time, alloc, calls, ticks; /* metrics */
    struct tree_path path;
};

static inline void ghc_report_free(struct ghc_report *report)
{
    tree_path_free(&report->path);
}

/* Starts a profile from the report's totals. Without counts, a report has only percentages. */
void ghc_begin(struct import *import, struct ghc_report *report, bool has_counts);
bool ghc_function(struct import *import, struct text label, struct text module, struct text source,
                  uint32_t *function);
void ghc_add_counts(struct import *import, const struct ghc_report *report, uint32_t frame,
                    int64_t ticks, int64_t bytes);

bool ghc_read_text(struct import *import);
bool ghc_read_json(struct import *import, struct text whole);

/* Judged rows, gathered by cause: one cause that hit four series is one finding. */
#pragma once

#include "base/rows.h"

/*
 * One row for each cause in each series that it hit: finding, cause, series, verdict, impact_pct,
 * symptoms, reason, and row, the position of the first judged row behind it.
 *
 * The rows of a finding share its number and lie together, worst first. Findings are in order of
 * importance. With `by_night`, the judged rows are those of `changes`: each build has findings of
 * its own, and they are oldest first.
 */
struct rows findings_of(const struct rows *judged, bool by_night, bool is_inclusive);

/* What the rows of `changes` from one night share, in any series: their build, else their run. */
const char *night_of(const struct rows *changes, size_t row);

/* Where the finding that starts at `first` ends. */
size_t finding_end(const struct rows *findings, size_t first);

/* One row for each finding: cause, verdict, impact_pct at worst, reason, and the array `series`. If
 * the judged rows have `commits`, so have these. */
struct rows findings_folded(const struct rows *findings, const struct rows *judged);

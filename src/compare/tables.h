/* A comparison as rows, for the fronts. Each table is a list of the fields in tables.c. */
#pragma once

#include "compare/findings.h"
#include "query/query.h"

#define DIFF_COLUMNS                                                                               \
    "function base_value new_value delta delta_pct impact_pct verdict cause counterpart edited z " \
    "symbol module series reason accepted_at cost metric"
#define CHANGES_COLUMNS                                                                            \
    "run build taken_at function before after delta_pct impact_pct verdict cause counterpart "     \
    "runs z symbol module series previous_build reason accepted_at metric measure unit"
#define RESULTS_COLUMNS                                                                            \
    "series benchmark measure unit base_value new_value delta_pct low_pct high_pct verdict reason"
#define EDITED_COLUMNS "function base_pct series"
#define CAUSES_COLUMNS "cause verdict impact_pct reason series metric"
#define SUMMARY_COLUMNS                                                                            \
    "verdict headline base new metric unit kind base_runs new_runs base_total new_total "          \
    "total_pct scale normalize overlap_pct stale_pct edited cost thin regressed suspect improved " \
    "moved added removed net_pct detectable_pct accepted base_build new_build net_low_pct "        \
    "net_high_pct workload"
#define SERIES_COLUMNS                                                                             \
    "series verdict net_pct base_total new_total metric unit base_build new_build headline "       \
    "net_low_pct net_high_pct workload"

struct rows tabulate_judged(const struct judged_list *judged, const char *columns);
struct rows tabulate_results(const struct judged_results *results, const char *columns);
struct rows tabulate_summaries(const struct summary *summaries, size_t count, const char *columns);
/* A row for each cause, as its worst hit has it, but with an array for `series`. */
struct rows tabulate_causes(const struct findings *findings, const char *columns);

/* The columns, and after them `commits` if the request names a repository. */
const char *with_commits(const struct query *query, const char *columns);
/* Gives the answer an empty comparison, which it owns. */
struct comparison *answer_add_comparison(struct answer *answer);

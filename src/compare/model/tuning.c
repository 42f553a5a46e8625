#include "compare/model/tuning.h"

const struct tuning tuning = {
    .threshold = 5,
    .min_impact = 0.1,
    .large_impact = 0.5,
    .negligible = 0.002,

    .error_rate = 0.02,
    .largest_stake = 0.1,
    .whole_stake = 0.2,

    .freedom = 4,
    .unresolved = 0.15,
    .least_freedom = 3,
    .generous = 5,
    .unsteady = 100,
    .spread = 0.05,
    .machine_spread = 0.08,
    .process_spread = 0.03,
    .stray = 4.5,
    .few_events = 25,
    .many_events = 100,

    .counted_calls = 100,
    .same_share = 0.5,
    .other_share = 0.02,
    .largest_vote = 0.2,
    .outvoted = 3,
    .steadier = 100,

    .least_overlap = 5,
    .least_kept = 50,

    .likely = 1.5,
    .other_calls = 0.1,
    .unmoved = 0.2,
};

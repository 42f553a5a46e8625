#include "profile/periods.h"

#include <math.h>
#include <sys/param.h>

const char *periods_metric(const char *metric, const char *events)
{
    if (same_string(metric, "samples"))
        return events ?: "time";
    return same_string(metric, "wall_samples") ? "wall_time" : metric;
}

static bool counts_mislead(const struct profile *profile, const struct metric *counts,
                           const struct metric *periods)
{
    const double tolerance = 0.05;
    int64_t most_count = 0, its_period = 0, most_period = 0;
    for (uint32_t function = 1; function < profile->functions.count; function++) {
        int64_t count = profile_cost(profile, OF_FUNCTION, function,
                                     table_id(&profile->metrics, counts))
                            .self,
                period = profile_cost(profile, OF_FUNCTION, function,
                                      table_id(&profile->metrics, periods))
                             .self;
        if (count > 0 && periods->total > 0 &&
            fabs((double)count / (double)counts->total - (double)period / (double)periods->total) >
                tolerance)
            return true;
        if (count > most_count || (count == most_count && period > its_period)) {
            most_count = count;
            its_period = period;
        }
        most_period = MAX(most_period, period);
    }
    return its_period < most_period;
}

void profile_rank_by(struct profile *profile, const struct metric *metric)
{
    profile->header.metric = profile_string(profile, metric->key);
    FOR_EACH (block, &profile->blocks)
        block->count = MAX(profile_cost(profile, OF_BLOCK, table_id(&profile->blocks, block),
                                        table_id(&profile->metrics, metric))
                               .self,
                           0);
}

void periods_choose_metric(struct profile *profile)
{
    struct header *header = &profile->header;
    if (!header->metric)
        return;
    const struct metric *counts = profile_find_metric(profile, header->metric),
                        *periods = profile_find_metric(
                            profile, periods_metric(header->metric, header->events));
    if (counts && periods && counts != periods && counts->samples == periods->samples &&
        counts_mislead(profile, counts, periods))
        profile_rank_by(profile, periods);
}

/*
 * Samples, and the periods that they stand for.
 *
 * A sampler that tells its periods has two metrics: one counts the samples, and the other adds up
 * their periods. Counts rank and compare rightly only while every sample stands for as much.
 */
#pragma once

#include "profile/profile.h"

/* The metric that adds up the periods of what `metric` counts, or else `metric` itself. `events`
 * is the header's. A profile need not have that metric. */
const char *periods_metric(const char *metric, const char *events);

/* The counts of its blocks follow. */
void profile_rank_by(struct profile *profile, const struct metric *metric);
/* Ranks the profile by its periods if counts would put another function first, or move a share
 * by more than 5 points. */
void periods_choose_metric(struct profile *profile);

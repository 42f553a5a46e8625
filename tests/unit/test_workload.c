#include "runs.h"

/* Every call is dearer, and the first `changed` fillers are called more often. */
static enum workload shown_by(struct trial *trial, double length, uint32_t changed)
{
    struct program program = usual_program();
    for (uint32_t node = MAIN; node < FUNCTIONS; node++) {
        program.work[node] *= 1.3;
        program.calls[node] *= node >= FILLER && node < FILLER + changed ? 1.1 : 1;
    }
    trial_add(trial, BASE, usual_program(), 1);
    trial_add(trial, NEW, program, length);
    return workload_shown(&trial->members);
}

TEST(workload_is_the_same_where_the_calls_are)
{
    AUTO(trial) trial = trial_new(0);
    assert_int_equal(shown_by(&trial, 1, 5), WORKLOAD_SAME);
}

TEST(workload_differs_where_no_count_of_calls_is_equal)
{
    AUTO(trial) trial = trial_new(0);
    assert_int_equal(shown_by(&trial, 1.5, 0), WORKLOAD_DIFFERS);
}

TEST(workload_of_samples_is_unknown)
{
    AUTO(trial) trial = trial_new(0);
    trial.kind = KIND_SAMPLED;
    assert_int_equal(shown_by(&trial, 1.5, 0), WORKLOAD_UNKNOWN);
}

TEST(workload_of_an_ambiguous_pair_is_that_of_its_series)
{
    AUTO(trial) alone = trial_new(0);
    AUTO(trial) fixed = trial_new(0);
    AUTO(trial) varied = trial_new(0);
    for (int night = 0; night < 4; night++) {
        trial_add(&fixed, NO_SIDE, usual_program(), 1);
        trial_add(&varied, NO_SIDE, usual_program(), 2 + night);
    }
    assert_int_equal(shown_by(&alone, 1, 25), WORKLOAD_UNKNOWN);
    assert_int_equal(shown_by(&fixed, 1, 25), WORKLOAD_SAME);
    assert_int_equal(shown_by(&varied, 1, 25), WORKLOAD_DIFFERS);
}

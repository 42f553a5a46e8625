#include "runs.h"

/* The new side does twice the work, and DRAW costs ten times as much for each call. */
static struct scaling scale_longer_run(struct trial *trial, enum normalization method)
{
    struct program slower = usual_program();
    slower.work[DRAW] *= 10;
    trial_add(trial, BASE, usual_program(), 1);
    trial_add(trial, NEW, slower, 2);
    return scale_members(&trial->graph, &trial->members, method);
}

TEST(scale_is_not_moved_by_one_function)
{
    AUTO(trial) trial = trial_new(0);
    struct scaling scaling = scale_longer_run(&trial, NORMALIZE_MEDIAN);
    const struct member *members = trial.members.list.items;
    assert_true(scaling.has_calls && !scaling.is_deterministic);
    assert_near(members[BASE].cost_scale, 1, 1e-6);
    assert_near(members[NEW].cost_scale, 2, 1e-6);
    assert_near(members[NEW].call_scale, 2, 1e-6);
    assert_near(members[NEW].call_cost, 1, 1e-6);
}

TEST(scale_by_total_or_not_at_all)
{
    AUTO(trial) trial = trial_new(0);
    scale_longer_run(&trial, NORMALIZE_TOTAL);
    assert_near(trial.members.list.items[NEW].cost_scale, 2 * 44.0 / 35, 1e-6);
    scale_members(&trial.graph, &trial.members, NORMALIZE_NONE);
    assert_near(trial.members.list.items[NEW].cost_scale, 1, 0);
}

TEST(scale_needs_enough_hot_functions)
{
    AUTO(trial) trial = trial_new(0);
    struct program small = usual_program();
    for (uint32_t node = FILLER; node < FUNCTIONS; node++)
        small.calls[node] = 0;
    trial_add(&trial, BASE, small, 1);
    trial_add(&trial, NEW, small, 2);
    assert_int_equal(scale_members(&trial.graph, &trial.members, NORMALIZE_MEDIAN).method,
                     NORMALIZE_NONE);
}

TEST(scale_knows_a_deterministic_workload)
{
    AUTO(trial) trial = trial_new(0);
    trial_add(&trial, BASE, usual_program(), 1);
    trial_add(&trial, NEW, usual_program(), 1)->nodes.items[DRAW].self *= 2;
    assert_true(scale_members(&trial.graph, &trial.members, NORMALIZE_MEDIAN).is_deterministic);
}

#include "compare/model/drift.h"

#include "runs.h"

enum { NIGHTS = 30, MIDDLE = 15 };

/* In runs of different lengths, with DRAW's work multiplied as the function says. */
static struct drifts find_drifts(double (*factor_on)(int night), size_t known_step)
{
    AUTO(trial) trial = trial_new(0.05);
    AUTO(tracks) tracks = tracks_new(NIGHTS, USUAL_RULES);
    for (int night = 0; night < NIGHTS; night++) {
        struct program program = usual_program();
        program.work[DRAW] *= factor_on(night);
        const struct snapshot *snapshot = trial_add(&trial, NO_SIDE, program, 1 + night % 3);
        tracks_add(&tracks, snapshot, snapshot);
    }
    tracks_cut(&tracks, DRAW, known_step);
    return tracks_find_drifts(&tracks);
}

static double step(int night)
{
    return night < MIDDLE ? 1 : 1.15;
}

static double slope(int night)
{
    return 1 + night / 100.0;
}

static double spike(int night)
{
    return night == MIDDLE ? 5 : 1;
}

TEST(drift_finds_a_small_step_on_its_night)
{
    AUTO(drifts) found = find_drifts(step, 0);
    assert_int_equal(found.list.count, 1);
    const struct drift *drift = found.list.items;
    assert_int_equal(drift->node, DRAW);
    assert_int_equal(drift->night, MIDDLE);
    assert_near(drift->after / drift->before, 1.15, 0.03);
}

TEST(drift_finds_a_slope)
{
    AUTO(drifts) found = find_drifts(slope, 0);
    assert_true(found.list.count > 0);
    FOR_EACH (drift, &found.list)
        assert_true(drift->node == DRAW && drift->after > drift->before);
}

TEST(drift_is_neither_a_spike_nor_a_known_step)
{
    AUTO(drifts) of_spike = find_drifts(spike, 0);
    AUTO(drifts) of_step = find_drifts(step, MIDDLE);
    assert_int_equal(of_spike.list.count, 0);
    assert_int_equal(of_step.list.count, 0);
}

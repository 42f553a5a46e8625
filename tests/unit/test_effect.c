#include "runs.h"

#include <math.h>

enum { FAMILY = 30, MANY = 1000000 };

static const struct noise_rules learned = {KIND_EXACT, .steps = 10, .sides = 2, .bar = USUAL_BAR};

/* Each varies by 1% from run to run, and none has changed. */
static void fill_family(struct ratio family[FAMILY])
{
    for (size_t i = 0; i < FAMILY; i++)
        family[i] = (struct ratio){.events = MANY, .own = {0.01 * 0.01, 7}};
}

TEST(noise_is_learned_from_every_step_but_the_one_in_question)
{
    AUTO(trial) trial = trial_new(0);
    struct observation *observations = allocate(6, sizeof *observations);
    trial.members.observations = observations;
    for (int run = 0; run < 5; run++) {
        trial_add(&trial, run < 4 ? NO_SIDE : BASE, usual_program(), 1);
        observations[run] = (struct observation){MANY * exp(run % 2 * 0.02), 1, MANY};
    }
    trial_add(&trial, NEW, usual_program(), 1);
    observations[5] = (struct observation){6 * MANY, 2, MANY};
    struct ratio ratio;
    assert_true(ratio_measure(&ratio, &trial.members));
    assert_near(ratio.shift, log(3), 1e-5);
    assert_near(sqrt(2 * ratio.own.value), 0.02, 1e-5);
    observations[5].divisor = 0;
    assert_false(ratio_measure(&ratio, &trial.members));
}

TEST(noise_sets_the_least_shift_that_reaches_the_bar)
{
    struct ratio family[FAMILY];
    fill_family(family);
    noise_judge(family, FAMILY, learned);
    assert_near(family[0].least, USUAL_BAR * 0.01 * sqrt(2), 0.01);
    family[0].shift = family[0].least;
    family[1].shift = -family[1].least;
    noise_judge(family, FAMILY, learned);
    assert_near(family[0].score, USUAL_BAR, 0.01);
    assert_near(family[1].score, -USUAL_BAR, 0.01);
    assert_near(family[2].score, 0, 0);
}

TEST(noise_of_a_lucky_member_is_drawn_to_its_family_and_that_of_a_noisy_one_is_not)
{
    struct ratio family[FAMILY];
    fill_family(family);
    family[0].own.value = 0.003 * 0.003;
    family[1].own.value = 0.1 * 0.1;
    noise_judge(family, FAMILY, learned);
    assert_true(family[0].least > 0.8 * family[2].least);
    assert_true(family[1].least > 9 * family[2].least);
}

TEST(noise_is_nil_in_a_deterministic_pair)
{
    struct ratio ratio = {.shift = 1e-6, .events = MANY};
    noise_judge(&ratio, 1, (struct noise_rules){KIND_EXACT, true, .sides = 2, .bar = USUAL_BAR});
    assert_true(isinf(ratio.score) && ratio.score > 0);
}

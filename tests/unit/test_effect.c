#include "runs.h"

#include <math.h>

enum { FAMILY = 30, RUNS = 5, MANY = 1000000 };

/* What the first ratio of a family is multiplied by, in five runs of each side. */
struct factors {
    double by_run[SIDES * RUNS];
    const struct member *first;
};

/* Every ratio also strays by up to 1% from run to run. */
static void observe(const void *context, uint32_t owner, const struct member *member,
                    struct observation *observation)
{
    const struct factors *factors = context;
    size_t run = (size_t)(member - factors->first);
    double noise = 1 + sin((double)((owner + 1) * (run + 3) * (run + 3))) / 100;
    *observation = (struct observation){MANY * noise * (owner ? 1 : factors->by_run[run]), 1};
}

static struct effect test_first_of(struct factors factors)
{
    AUTO(members) members = {0};
    for (int run = 0; run < SIDES * RUNS; run++)
        vector_push(
            &members.list,
            (struct member){.side = run / RUNS, .weight = 1.0 / RUNS, .follows = run % RUNS});
    factors.first = members.list.items;
    AUTO(family)
    family = family_new(&members, (struct observer){observe, &factors},
                        (struct noise){1, tuning.spread * tuning.spread, tuning.freedom, true});
    for (uint32_t owner = 0; owner < FAMILY; owner++)
        assert_true(family_add(&family, owner, 1));
    family_learn(&family);
    family_test(&family, 1);
    for (uint32_t owner = 1; owner < FAMILY; owner++)
        assert_false(effect_is_real(&family.effects.items[owner]));
    return family.effects.items[0];
}

TEST(effect_has_an_interval_that_covers_the_truth)
{
    struct effect effect =
        test_first_of((struct factors){{1, 1, 1, 1, 1, 1.1, 1.1, 1.1, 1.1, 1.1}});
    assert_true(effect_is_real(&effect));
    assert_near(effect.shift, log(1.1), effect_margin(&effect));
    assert_true(effect_margin(&effect) < 0.02);
}

TEST(effect_is_neither_made_nor_hidden_by_a_stray_run)
{
    struct effect made = test_first_of((struct factors){{1, 1, 1, 1, 1, 1, 1, 3, 1, 1}}),
                  hidden =
                      test_first_of((struct factors){{1, 1, 4, 1, 1, 1.5, 1.5, 1.5, 1.5, 1.5}});
    assert_false(effect_is_real(&made));
    assert_true(effect_is_real(&hidden));
    assert_near(hidden.shift, log(1.5), 0.02);
}

TEST(effect_of_an_unsteady_ratio_is_held_to_its_own_noise)
{
    struct effect effect =
        test_first_of((struct factors){{1, 1.4, 0.8, 1.3, 0.9, 1.5, 1, 1.4, 0.9, 1.3}});
    assert_false(effect_is_real(&effect));
    assert_true(effect_margin(&effect) > 0.1);
}

static bool is_real_between(struct noise noise, double base, double new, double runs)
{
    struct effect effect = effect_between(noise, (double[]){base, new}, (double[]){runs, runs}, 1);
    return effect_is_real(&effect);
}

TEST(effect_needs_more_than_counting_explains)
{
    const struct noise counting = {1, 0, 100, true}, none = {0};
    assert_false(is_real_between(counting, 100, 115, 1));
    assert_true(is_real_between(counting, 100, 115, 10));
    assert_true(is_real_between(counting, 10000, 11500, 1));
    assert_true(is_real_between(none, MANY, MANY + 1, 1));
    assert_false(is_real_between(none, MANY, MANY, 1));
}

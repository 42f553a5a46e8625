#include "runs.h"

/* The new side does twice the work, and DRAW costs ten times as much for each call. */
static const struct member *add_longer_run(struct trial *trial, uint32_t fillers)
{
    struct program program = usual_program();
    for (uint32_t node = FILLER + fillers; node < FUNCTIONS; node++)
        program.calls[node] = 0;
    trial_add(trial, BASE, program, 1);
    program.work[DRAW] *= 10;
    trial_add(trial, NEW, program, 2);
    return vector_last(&trial->members.list);
}

TEST(scale_is_not_moved_by_one_function_of_few_or_of_many)
{
    for (uint32_t fillers = 0; fillers <= FUNCTIONS - FILLER; fillers++) {
        AUTO(trial) trial = trial_new(0);
        const struct member *new = add_longer_run(&trial, fillers);
        scale_by_calls(&trial.members, true);
        assert_near(new->work, 2, 1e-6);
        assert_near(new->price, 1, 1e-6);
        scale_by_costs(&trial.members, true);
        assert_near(new->work, 2, 1e-6);
    }
}

TEST(scale_of_costs_is_a_price_unless_it_is_taken_for_work)
{
    AUTO(trial) trial = trial_new(0);
    const struct member *new = add_longer_run(&trial, FUNCTIONS - FILLER);
    assert_near(scale_by_costs(&trial.members, false).shift, log(2), 1e-6);
    assert_near(new->work, 1, 0);
    assert_near(new->price, 2, 1e-6);
}

TEST(scale_by_total_or_not_at_all)
{
    AUTO(trial) trial = trial_new(0);
    const struct member *new = add_longer_run(&trial, FUNCTIONS - FILLER);
    scale_by_totals(&trial.members);
    assert_near(scale_of(new), 2 * 44.0 / 35, 1e-6);
    scale_not_at_all(&trial.members);
    assert_near(scale_of(new), 1, 0);
}

/* The steps of judge(), in order. The usual program's total is 3,500,000. */
#include "compare/net.h"
#include "runs.h"

#include <math.h>

static struct program with_work(uint32_t node, double factor)
{
    struct program program = usual_program();
    program.work[node] *= factor;
    return program;
}

static struct program with_calls(uint32_t node, double factor)
{
    struct program program = usual_program();
    program.calls[node] *= factor;
    return program;
}

static struct program all_dearer(double factor)
{
    struct program program = usual_program();
    for (uint32_t node = MAIN; node < FUNCTIONS; node++)
        program.work[node] *= factor;
    return program;
}

static size_t count_changed(const struct trial *trial)
{
    size_t count = 0;
    for (uint32_t node = MAIN; node < FUNCTIONS; node++)
        count += trial->judgement.nodes[node].self.change != 0;
    return count;
}

TEST(costs_change_only_beyond_the_noise)
{
    AUTO(trial) trial = trial_new(0.02);
    trial.kind = KIND_SAMPLED;
    trial_add_history(&trial);
    const struct finding *found = trial_judge(&trial, with_work(DRAW, 1.5), USUAL_RULES);
    assert_near(found[DRAW].self.change, 50000, 5000);
    assert_true(found[DRAW].self.score > 4);
    assert_int_equal(count_changed(&trial), 1);
}

TEST(every_difference_of_exact_counts_on_the_same_work_is_real)
{
    AUTO(trial) trial = trial_new(0);
    trial_judge(&trial, all_dearer(1.4), USUAL_RULES);
    assert_int_equal(count_changed(&trial), 35);
    struct net net = net_of(&trial.judgement, NULL);
    assert_near(net.all, 40, 1e-6);
    assert_true(net.low == net.all && net.high == net.all);
}

/* The input asks for a different amount of each part of the program in each run. */
static struct program with_mix(struct program program, unsigned run)
{
    for (uint32_t node = FILLER; node < FUNCTIONS; node++)
        program.calls[node] *= 1 + (node * 7 + run * run) % 11 / 10.0;
    program.calls[PARSE] *= 1 + run % 4 / 2.0;
    return program;
}

static const struct finding *judge_on_varied_input(struct trial *trial, struct program new)
{
    const unsigned base = 20;
    for (unsigned run = 0; run <= base; run++)
        trial_add(trial, run < base ? NO_SIDE : BASE, with_mix(usual_program(), run), 1);
    return trial_judge(trial, with_mix(new, base + 1), USUAL_RULES);
}

/* A change is the mean of what it comes to on each side's input. */
static void assert_rose_by(struct measure measure, double factor)
{
    double before = (measure.cost[BASE] + measure.cost[NEW] / factor) / 2;
    assert_near(1 + measure.change / before, factor, 0.01);
}

TEST(ratios_see_a_dearer_call_through_varied_input)
{
    AUTO(trial) trial = trial_new(0.001);
    const struct finding *found = judge_on_varied_input(&trial, with_work(LEX, 1.1));
    assert_int_equal(found[LEX].verdict, REGRESSED);
    assert_rose_by(found[LEX].self, 1.1);
    assert_int_equal(count_changed(&trial), 1);
}

TEST(ratios_carry_more_calls_down_the_graph)
{
    AUTO(trial) trial = trial_new(0.001);
    const struct finding *found = judge_on_varied_input(&trial, with_calls(LEX, 2));
    assert_rose_by(found[LEX].self, 2);
    assert_near(found[PEEK].self.change, found[LEX].self.change, 1000);
    assert_int_equal(count_changed(&trial), 2);
}

TEST(spread_is_what_every_call_costs_more)
{
    AUTO(trial) trial = trial_new(0.001);
    trial_add_history(&trial);
    trial_add(&trial, NEW, all_dearer(1.03), 1.5);
    trial.judgement = judge(&trial.graph, &trial.members, USUAL_RULES);
    assert_near(exp(trial.judgement.price.shift), 1.03, 0.001);
    assert_int_equal(trial.judgement.nodes[DRAW].verdict, UNCHANGED);
    struct net net = net_of(&trial.judgement, NULL);
    assert_near(net.spread, 3, 0.1);
    assert_int_equal(net.spread_verdict, REGRESSED);
}

TEST(spread_is_not_more_work)
{
    AUTO(trial) trial = trial_new(0.001);
    trial_add_history(&trial);
    trial_add(&trial, NEW, usual_program(), 1.5);
    trial.judgement = judge(&trial.graph, &trial.members, USUAL_RULES);
    assert_near(net_of(&trial.judgement, NULL).all, 0, 0);
    assert_near(trial.judgement.scale, 1.5, 0.01);
}

static void assert_moved(struct program program, uint32_t from, uint32_t to)
{
    AUTO(trial) trial = trial_new(0);
    const struct finding *found = trial_judge(&trial, program, USUAL_RULES);
    assert_int_equal(found[from].verdict, MOVED);
    assert_int_equal(found[to].verdict, MOVED);
    assert_int_equal(found[from].counterpart, to);
    assert_int_equal(found[to].counterpart, from);
}

TEST(moves_by_inlining_outlining_and_replacement)
{
    struct program inlined = with_calls(DRAW, 0), replaced = inlined,
                   outlined = with_work(RENDER, 0.5);
    inlined.work[RENDER] *= 2;
    assert_moved(inlined, DRAW, RENDER);
    replaced.calls[PAINT] = 1;
    assert_moved(replaced, DRAW, PAINT);
    outlined.calls[PAINT] = 0.5;
    assert_moved(outlined, RENDER, PAINT);
}

TEST(moves_need_a_call_that_is_made_more_or_less_often)
{
    AUTO(trial) trial = trial_new(0);
    struct program traded = with_work(DRAW, 0.5);
    traded.work[RENDER] *= 1.5;
    const struct finding *found = trial_judge(&trial, traded, USUAL_RULES);
    assert_int_equal(found[DRAW].verdict, IMPROVED);
    assert_int_equal(found[RENDER].verdict, REGRESSED);
}

TEST(moves_do_not_excuse_a_larger_rise)
{
    AUTO(trial) trial = trial_new(0);
    struct program inlined = with_calls(DRAW, 0);
    inlined.work[RENDER] *= 3;
    const struct finding *found = trial_judge(&trial, inlined, USUAL_RULES);
    assert_int_equal(found[RENDER].verdict, REGRESSED);
    assert_near(found[RENDER].moved, 100000, 1);
}

TEST(floors_of_a_rise)
{
    struct judge_rules rules = USUAL_RULES;
    assert_near(least_counted(rules, 10, 10000), 10, 1e-6);   /* 0.1% of the total */
    assert_near(least_counted(rules, 400, 10000), 20, 1e-6);  /* 5% of the function */
    assert_near(least_counted(rules, 5000, 10000), 50, 1e-6); /* 0.5% of the total */
    rules.threshold = 5;
    assert_near(least_counted(rules, 5000, 10000), 250, 1e-6);
}

static enum verdict verdict_at(double factor)
{
    AUTO(trial) trial = trial_new(0);
    return trial_judge(&trial, with_work(DRAW, factor), USUAL_RULES)[DRAW].verdict;
}

TEST(floors_hold_a_fall_to_the_rise_that_it_undoes)
{
    assert_int_equal(verdict_at(1.049), UNCHANGED);
    assert_int_equal(verdict_at(1.05), REGRESSED);
    assert_int_equal(verdict_at(1 / 1.049), UNCHANGED);
    assert_int_equal(verdict_at(1 / 1.05), IMPROVED);
}

TEST(one_sampled_pair_gives_only_a_suspect)
{
    AUTO(trial) trial = trial_new(0.02);
    trial.kind = KIND_SAMPLED;
    assert_int_equal(trial_judge(&trial, with_work(DRAW, 3), USUAL_RULES)[DRAW].verdict, SUSPECT);
    struct net net = net_of(&trial.judgement, NULL);
    assert_true(isnan(least_detectable(&trial.judgement)) && !net.is_slower && net.may_be_slower);
}

static uint32_t cause_of(uint32_t node, struct program program, uint32_t unnamed)
{
    AUTO(trial) trial = trial_new(0);
    trial.graph.nodes.items[unnamed].is_unnamed = true;
    return trial_judge(&trial, program, USUAL_RULES)[node].cause;
}

TEST(blame_climbs_to_the_caller_that_loops_differently)
{
    assert_int_equal(cause_of(PEEK, with_work(PEEK, 2), 0), PEEK);
    assert_int_equal(cause_of(PEEK, with_calls(PEEK, 2), 0), LEX);
    assert_int_equal(cause_of(PEEK, with_calls(LEX, 2), 0), PARSE);
    assert_int_equal(cause_of(PEEK, with_calls(LEX, 0.5), 0), PARSE);
}

TEST(blame_stops_short_of_code_without_symbols)
{
    assert_int_equal(cause_of(PEEK, with_calls(LEX, 2), PARSE), LEX);
    assert_int_equal(cause_of(PEEK, with_work(PEEK, 2), PEEK), 0);
}

TEST(net_adds_up_rises_and_falls)
{
    AUTO(trial) trial = trial_new(0);
    struct program traded = with_work(LEX, 1.35);
    traded.work[DRAW] *= 0.3;
    trial_judge(&trial, traded, USUAL_RULES);
    struct net net = net_of(&trial.judgement, NULL);
    assert_near(net.all, 1 - 2, 1e-6);
    assert_false(net.is_slower || net.may_be_slower);
    assert_near(least_detectable(&trial.judgement), 5.0 / 35, 1e-6);
}

TEST(net_leaves_what_is_accepted_out_of_the_gate)
{
    AUTO(trial) trial = trial_new(0);
    trial_judge(&trial, with_work(LEX, 1.35), USUAL_RULES);
    assert_true(net_of(&trial.judgement, NULL).is_slower);
    trial.judgement.nodes[LEX].verdict = ACCEPTED;
    struct net net = net_of(&trial.judgement, NULL);
    assert_near(net.all, 1, 1e-6);
    assert_false(net.is_slower);
}

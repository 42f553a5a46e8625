#include "runs.h"

static uint32_t caller_of(uint32_t node)
{
    static const uint32_t callers[FUNCTIONS] = {
        [LEX] = PARSE, [PEEK] = LEX, [DRAW] = RENDER, [PAINT] = RENDER};
    return callers[node] ?: MAIN;
}

struct program usual_program(void)
{
    struct program program = {0};
    for (uint32_t node = PARSE; node < FUNCTIONS; node++) {
        program.work[node] = 100;
        program.calls[node] = caller_of(node) == MAIN ? 1000 : 1;
    }
    program.calls[PAINT] = 0;
    return program;
}

struct trial trial_new(double noise)
{
    struct trial trial = {noise, KIND_EXACT, .graph = graph_new(), .seed = {1, 2, 3}};
    for (uint32_t node = MAIN; node < FUNCTIONS; node++)
        assert_int_equal(graph_node(&trial.graph, node), node);
    return trial;
}

void trial_free(struct trial *trial)
{
    for (size_t run = 0; run < trial->members.list.count; run++)
        snapshot_free(&trial->snapshots[run]);
    judgement_free(&trial->judgement);
    members_free(&trial->members);
    graph_free(&trial->graph);
}

struct snapshot *trial_add(struct trial *trial, int side, struct program program, double length)
{
    size_t run = trial->members.list.count;
    assert_true(run < MOST_RUNS);
    struct snapshot *snapshot = &trial->snapshots[run];
    *snapshot = (struct snapshot){&trial->run, .kind = trial->kind, .samples_per_unit = 1,
                                  .has_self = true};
    double calls[FUNCTIONS] = {[MAIN] = length};
    for (uint32_t node = PARSE; node < FUNCTIONS; node++) {
        calls[node] = calls[caller_of(node)] * program.calls[node];
        double cost =
            calls[node] * program.work[node] * (1 + trial->noise * (2 * erand48(trial->seed) - 1));
        snapshot_edit_node(snapshot, node)->self = cost;
        snapshot->total += cost;
        if (trial->kind == KIND_EXACT)
            snapshot_add_calls(snapshot, &trial->graph, (struct arc_key){caller_of(node), node},
                               calls[node]);
    }
    trial->members.whole_graph = &trial->graph;
    vector_push(&trial->members.list, (struct member){snapshot, snapshot, side, side != NO_SIDE,
                                                      run && side != NEW, 1, 1});
    return snapshot;
}

void trial_add_history(struct trial *trial)
{
    for (int night = 0; night < 8; night++)
        trial_add(trial, NO_SIDE, usual_program(), 1 + night % 3);
    trial_add(trial, BASE, usual_program(), 1);
}

const struct finding *trial_judge(struct trial *trial, struct program new, struct judge_rules rules)
{
    if (!trial->members.list.count)
        trial_add(trial, BASE, usual_program(), 1);
    trial_add(trial, NEW, new, 1);
    trial->judgement = judge(&trial->graph, &trial->members, rules);
    return trial->judgement.nodes;
}

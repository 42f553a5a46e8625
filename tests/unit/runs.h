/* Runs of a small made-up program, for the tests of src/compare/. */
#pragma once

#include "compare/model/judgement.h"
#include "unit.h"

/* MAIN calls PARSE, RENDER and the fillers. PARSE calls LEX, which calls PEEK. RENDER calls DRAW,
 * and may call PAINT. */
enum { MAIN = 1, PARSE, LEX, PEEK, RENDER, DRAW, PAINT, FILLER, FUNCTIONS = FILLER + 30 };
enum { MOST_RUNS = 32 };

struct program {
    double work[FUNCTIONS];  /* in each call */
    double calls[FUNCTIONS]; /* for each call of its caller */
};

/* Each function costs 100,000, but for MAIN and PAINT, which cost nothing. */
struct program usual_program(void);

struct trial {
    double noise;          /* the most by which a function's cost strays, as a share of it */
    enum metric_kind kind; /* only exact runs count calls */
    struct graph graph;
    struct run run; /* of every snapshot; it names no build */
    struct snapshot snapshots[MOST_RUNS];
    struct members members;
    struct judgement judgement;
    unsigned short seed[3];
};

#define USUAL_RULES                                                                                \
    ((struct judge_rules){.normalize = NORMALIZE_MEDIAN,                                           \
                          .workload = WORKLOAD_UNKNOWN,                                            \
                          .threshold = -1,                                                         \
                          .min_impact = tuning.min_impact,                                         \
                          .least_spread = tuning.large_impact})

struct trial trial_new(double noise);
void trial_free(struct trial *trial);
/* A side may have one run. The step into the new side is not taken for noise. */
struct snapshot *trial_add(struct trial *trial, int side, struct program program, double length);
/* Adds runs of the usual program that have different lengths, and then one as the base. */
void trial_add_history(struct trial *trial);
/* Adds the usual program as the base unless there is one, and this as the new side. */
const struct finding *trial_judge(struct trial *trial, struct program new,
                                  struct judge_rules rules);

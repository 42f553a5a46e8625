/*
 * What the importers of benchmark harnesses share. They give results, and no profile.
 *
 * What a benchmark is called can depend on the others in its file, so figures wait here until all
 * are read. The harness owns them and their names.
 */
#pragma once

#include "importers/common/json_file.h"

struct benchmark {
    struct text name;
    struct text group; /* such as its package: what tells it from another of the same name */
    int64_t line;
};

struct figure {
    uint32_t benchmark;
    struct text measure, unit;
    double value;
};

struct harness {
    struct import *import;
    VECTOR(struct benchmark) benchmarks;
    VECTOR(struct figure) figures;
    struct arena arena;
};

void harness_free(struct harness *self);
/* A copy that lasts as long as the harness. */
struct text harness_keep(struct harness *self, struct text text);

/* The figures that follow are of this benchmark, and the line last read is to blame for them. */
void harness_begin(struct harness *self, struct text name, struct text group);
void harness_add(struct harness *self, const char *measure, struct text unit, double value);
/* A measure that the benchmark made up. It is left out, with a warning, unless it is a number of 0
 * or more: such a counter is no reason to lose the times. */
void harness_add_own(struct harness *self, struct text measure, struct text unit, double value);
/* Warns that the benchmark has a mean in place of its repeats, and says how to get those. */
void harness_warn_of_mean(struct harness *self, const char *remedy);
/* Makes results of the figures. */
bool harness_finish(struct harness *self);

/* Reads a JSON file whose benchmarks are the elements of one array, and finishes. A bare NaN or
 * Infinity is read as null. */
bool harness_read_json(struct harness *self, struct json_stream benchmarks);
/* NAN unless the value is a number. */
double harness_number(const struct json *value);
/* Adds "KEY=VALUE,..." for an object of strings, if there is one. */
void harness_add_parameters(struct buffer *text, const struct json *parameters);

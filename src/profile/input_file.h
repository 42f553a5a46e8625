/* The inputs that a profile was read from. A list owns their paths and copies. */
#pragma once

#include "base/memory.h"
#include "base/stream.h"

/* Stands for the figures that were given as options, and has no bytes to keep. */
#define GIVEN_PATH "(options)"

struct input_file {
    const char *path;
    struct receipt receipt;
};

struct input_files {
    VECTOR(struct input_file) list;
    struct arena arena;
};

/* Takes over the receipt's copy. */
void input_files_add(struct input_files *sources, const char *path, struct receipt *receipt);
/* Whether both hold the same bytes, in whatever order and under whatever names. */
bool input_files_equal(const struct input_files *a, const struct input_files *b);
void input_files_free(struct input_files *sources);

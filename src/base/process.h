/* Running another program, without a shell, for what it prints. */
#pragma once

#include "base/buffer.h"

#define ARGUMENTS(...) ((const char *const[]){__VA_ARGS__, NULL})

enum process_outcome {
    PROCESS_NOT_STARTED,
    PROCESS_FAILED, /* the error holds the first line of its standard error */
    PROCESS_SUCCEEDED,
};

/* The first argument is looked for on PATH, and a NULL ends them. `output` is added to. */
enum process_outcome process_run(const char *const *arguments, struct buffer *output,
                                 struct error *error);

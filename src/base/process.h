/* Running another program, without a shell, for what it prints. */
#pragma once

#include "base/stream.h"

#define ARGUMENTS(...) ((const char *const[]){__VA_ARGS__, NULL})

/*
 * Starts a program, and returns its standard output. The first argument is looked for on PATH, and
 * a NULL ends them. If the program fails, so does the last read, in the program's words. If not,
 * `remarks` then gets its standard error, as one line. Closing the stream sooner ends the program.
 */
struct stream *process_open(const char *const *arguments, struct buffer *remarks,
                            struct error *error);

enum process_outcome { PROCESS_NOT_STARTED, PROCESS_FAILED, PROCESS_SUCCEEDED };

/* The same, for all of its output, which is added to `output`. */
enum process_outcome process_run(const char *const *arguments, struct buffer *output,
                                 struct error *error);

/* A file that appears whole or not at all. */
#pragma once

#include "base/error.h"

#include <stdio.h>

struct output {
    FILE *stream;
    char *path;      /* where the bytes end up; NULL for standard output */
    char *temporary; /* where they are until then; NULL if written in place, as a pipe is */
    bool durable;    /* set to have the bytes on disk before the file appears */
};

/* NULL and "-" mean standard output. */
bool output_open(struct output *output, const char *path, struct error *error);
/* The same, for a file that is to be no more readable than `original`. */
bool output_open_copy(struct output *output, const char *path, const char *original,
                      struct error *error);
/* Reports any failure to write since the file was opened. */
bool output_commit(struct output *output, struct error *error);
/* Discards what was not committed. */
void output_free(struct output *output);

/*
 * A private directory that is gone when the work ends, even by Ctrl-C.
 *
 * While one exists, the signals that end a program are held back. The work asks for them between
 * its steps and fails, and the signal strikes once the directory has been removed.
 */
#pragma once

#include "base/context.h"

#include <signal.h>

struct scratch {
    const char *path; /* NULL if there is none */
    int lock;
    sigset_t endings, mask_before;
};

/* With a name, the path is the same each time, and a second user of it is refused. */
bool scratch_open(struct scratch *scratch, const char *name, struct context *context);
void scratch_free(struct scratch *scratch);

/* Fails if a signal is waiting. */
bool scratch_goes_on(const struct scratch *scratch, struct error *error);
/* A new directory within it, or NULL. The path lasts with the context. */
const char *scratch_folder(const struct scratch *scratch, const char *name,
                           struct context *context);
void remove_tree(const char *path);

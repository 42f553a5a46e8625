/*
 * Standard output that does not wait for its reader, so that a pager cannot hold up work that has a
 * lock. What a pipe has no room for waits in a temporary file. For one thread only.
 */
#pragma once

#include "base/error.h"

#include <stdio.h>
#include <sys/types.h>

struct spool {
    FILE *replaced;   /* the usual stdout; NULL if there is no pipe to wait for */
    FILE *backlog;    /* made when it is first needed */
    off_t start, end; /* of the bytes in it that are yet to be sent */
};

/* Takes the place of stdout until spool_finish. The spool must not move. */
void spool_begin(struct spool *spool);
/* Waits until the reader has taken all. */
bool spool_finish(struct spool *spool, struct error *error);

/*
 * The requests that are being answered, a few at a time and the oldest first.
 *
 * A writer cannot commit while anyone reads. So when one is waiting, the workers are ended, and
 * they start again once it has finished. They only read, so nothing is lost but their time.
 */
#pragma once

#include "serve/worker.h"

#include <sys/select.h>

struct job {
    struct work work;
    struct worker worker;
    int client;                      /* a socket. The job is given up once that is closed */
    void (*on_end)(struct job *job); /* called once it has left the queue */
    time_t added;
    int restarts;
};

struct queue {
    const char *warehouse;
    VECTOR(struct job *) jobs; /* their owners' */
};

void queue_add(struct queue *queue, struct job *job);
/* Collects what the workers have sent, and starts others. It does not wait. */
void queue_advance(struct queue *queue);
/* Adds the descriptors to wait on. Returns the most milliseconds to wait, or -1 for no limit. */
int queue_watch(const struct queue *queue, fd_set *readable, int *highest);
/* Ends every job as one that has crashed. */
void queue_free(struct queue *queue);

#include "serve/queue.h"

#include "store/lock.h"

#include <poll.h>
#include <time.h>

/* After so many restarts a job keeps its turn, so that a stream of writers cannot starve it. */
enum { MOST_WORKERS = 4, MOST_RESTARTS = 3, LOOK_FOR_WRITERS_MS = 5 };

void queue_add(struct queue *queue, struct job *job)
{
    job->added = time(NULL);
    vector_push(&queue->jobs, job);
}

/* A worker takes the lock itself to undo what a killed writer left behind. */
static bool must_give_way(const struct queue *queue)
{
    pid_t writer;
    if (!store_find_writer(queue->warehouse, &writer))
        return false;
    FOR_EACH (job, &queue->jobs)
        if (writer && (*job)->worker.process == writer)
            return false;
    return true;
}

/* A client that has only closed its sending side looks the same, so quick jobs are finished. */
static bool is_abandoned(const struct job *job)
{
    return time(NULL) - job->added > 1 && poll(&(struct pollfd){job->client, POLLRDHUP}, 1, 0) > 0;
}

/* Returns whether the job is still to end. */
static bool advance(struct job *job, bool gives_way, bool has_turn)
{
    struct worker *worker = &job->worker;
    if (is_abandoned(job)) {
        worker_cancel(worker, "the client has left");
        return false;
    }
    if (!worker->process && (gives_way || !has_turn))
        return true;
    if (worker->process)
        worker_read(worker);
    else
        worker_start(worker, &job->work);
    if (!worker->process)
        return false;
    if (gives_way && job->restarts++ < MOST_RESTARTS)
        worker_free(worker);
    return true;
}

void queue_advance(struct queue *queue)
{
    bool gives_way = queue->jobs.count && must_give_way(queue);
    size_t kept = 0;
    FOR_EACH (job, &queue->jobs) {
        if (advance(*job, gives_way, kept < MOST_WORKERS))
            queue->jobs.items[kept++] = *job;
        else
            (*job)->on_end(*job);
    }
    queue->jobs.count = kept;
}

int queue_watch(const struct queue *queue, fd_set *readable, int *highest)
{
    FOR_EACH (job, &queue->jobs) {
        const struct worker *worker = &(*job)->worker;
        if (!worker->process)
            continue;
        FD_SET(worker->pipe, readable);
        *highest = worker->pipe > *highest ? worker->pipe : *highest;
    }
    return queue->jobs.count ? LOOK_FOR_WRITERS_MS : -1;
}

void queue_free(struct queue *queue)
{
    FOR_EACH (job, &queue->jobs) {
        worker_cancel(&(*job)->worker, "the server is stopping");
        (*job)->on_end(*job);
    }
    free(queue->jobs.items);
    *queue = (struct queue){0};
}

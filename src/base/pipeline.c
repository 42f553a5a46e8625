#include "base/pipeline.h"

#include "base/bounds.h"
#include "base/fatal.h"
#include "base/memory.h"
#include "base/text.h"

#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>
#include <sys/param.h>
#include <sys/resource.h>

/* Taking and folding are serial, so more threads than this add memory but no speed. */
enum { USEFUL_THREADS = 8, MOST_THREADS = 64, STACK_SIZE = 8 * 1024 * 1024 };

struct progress {
    struct pipeline *pipeline;
    pthread_mutex_t taking, folding;
    pthread_cond_t folded_one;
    size_t taken, folded;
    atomic_bool stopped;
};

static bool take_batch(struct pipeline *pipeline, struct range *batch)
{
    struct range *rest = &pipeline->items;
    *batch = (struct range){rest->first, MIN(rest->first + pipeline->batch_size, rest->end)};
    rest->first = batch->end;
    return batch->first < batch->end;
}

static bool take(struct progress *progress, void *job, size_t *turn)
{
    struct pipeline *pipeline = progress->pipeline;
    pthread_mutex_lock(&progress->taking);
    bool taken = !progress->stopped && (pipeline->take ? pipeline->take(pipeline->context, job)
                                                       : take_batch(pipeline, job));
    *turn = progress->taken;
    progress->taken += taken;
    pthread_mutex_unlock(&progress->taking);
    return taken;
}

static void fold(struct progress *progress, void *job, size_t turn)
{
    const struct pipeline *pipeline = progress->pipeline;
    pthread_mutex_lock(&progress->folding);
    while (progress->folded != turn)
        pthread_cond_wait(&progress->folded_one, &progress->folding);
    if (!progress->stopped && !pipeline->fold(pipeline->context, job))
        progress->stopped = true;
    progress->folded++;
    pthread_cond_broadcast(&progress->folded_one);
    pthread_mutex_unlock(&progress->folding);
}

static void *run_jobs(void *argument)
{
    struct progress *progress = argument;
    const struct pipeline *pipeline = progress->pipeline;
    AUTO_FREE void *job = allocate(1, pipeline->job_size);
    for (size_t turn; take(progress, job, &turn);) {
        pipeline->work(pipeline->context, job);
        if (pipeline->fold)
            fold(progress, job, turn);
    }
    if (pipeline->release)
        pipeline->release(job);
    return NULL;
}

static int64_t threads_wanted(void)
{
    int64_t count;
    if (text_to_count(text_of(getenv("PROFDB_THREADS")), &count) && count > 0)
        return MIN(count, MOST_THREADS);
    cpu_set_t cores;
    count = sched_getaffinity(0, sizeof cores, &cores) == 0 ? CPU_COUNT(&cores) : USEFUL_THREADS;
    return MIN(count, USEFUL_THREADS);
}

/* Under `ulimit -v`, each thread needs room for a buffer that has doubled past the largest
 * document, and for its own stack and heap. */
static int64_t thread_count(const struct pipeline *pipeline)
{
    if (!pipeline->take && pipeline->items.end - pipeline->items.first <= pipeline->batch_size)
        return 1;
    if (fatal_is_caught()) /* no other thread could escape to the catcher */
        return 1;
    struct rlimit cap = {RLIM_INFINITY};
    getrlimit(RLIMIT_AS, &cap);
    int64_t wanted = threads_wanted(), most = pipeline->most_threads ?: MOST_THREADS;
    int64_t room = (int64_t)(cap.rlim_cur / (3 * MEBIBYTE * LIMIT_DOCUMENT_MIB));
    return MIN(MIN(wanted, most), MAX(room, 1));
}

bool pipeline_run(struct pipeline pipeline)
{
    struct progress progress = {.pipeline = &pipeline,
                                .taking = PTHREAD_MUTEX_INITIALIZER,
                                .folding = PTHREAD_MUTEX_INITIALIZER,
                                .folded_one = PTHREAD_COND_INITIALIZER};
    pthread_t helpers[MOST_THREADS];
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, STACK_SIZE);
    int64_t started = 0, wanted = thread_count(&pipeline) - 1;
    while (started < wanted && !pthread_create(&helpers[started], &attributes, run_jobs, &progress))
        started++;
    pthread_attr_destroy(&attributes);

    run_jobs(&progress);
    while (started)
        pthread_join(helpers[--started], NULL);
    return !progress.stopped;
}

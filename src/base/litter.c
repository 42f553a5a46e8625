#include "base/litter.h"

#include "base/memory.h"

#include <signal.h>
#include <string.h>
#include <unistd.h>

static const int endings[] = {SIGHUP, SIGINT, SIGPIPE, SIGTERM};

/* It changes only while signals are held. */
static struct litter {
    struct litter *next;
    char path[];
} * all_litter;

static void sweep_and_end(int number)
{
    for (const struct litter *litter = all_litter; litter; litter = litter->next)
        unlink(litter->path);
    signal(number, SIG_DFL);
    raise(number);
}

/* A signal that is ignored, as under nohup, stays so. */
static void catch_endings(void)
{
    for (size_t i = 0; i < COUNT_OF(endings); i++)
        if (signal(endings[i], sweep_and_end) == SIG_IGN)
            signal(endings[i], SIG_IGN);
}

static void release_signals(const sigset_t *before)
{
    pthread_sigmask(SIG_SETMASK, before, NULL);
}

static sigset_t hold_signals(void)
{
    sigset_t all, before;
    sigfillset(&all);
    pthread_sigmask(SIG_BLOCK, &all, &before);
    return before;
}

void litter_add(const char *path)
{
    size_t size = strlen(path) + 1;
    struct litter *litter = allocate(1, sizeof *litter + size);
    memcpy(litter->path, path, size);
    litter->next = all_litter;

    sigset_t before = hold_signals();
    catch_endings();
    all_litter = litter;
    release_signals(&before);
}

int litter_create(char *template)
{
    sigset_t before = hold_signals();
    int descriptor = mkstemp(template);
    if (descriptor >= 0)
        litter_add(template);
    release_signals(&before);
    return descriptor;
}

void litter_forget(const char *path)
{
    struct litter **link = &all_litter;
    while (*link && strcmp((*link)->path, path) != 0)
        link = &(*link)->next;
    struct litter *found = *link;
    if (!found)
        return;
    sigset_t before = hold_signals();
    *link = found->next;
    release_signals(&before);
    free(found);
}

#include "base/tempfile.h"

#include "base/memory.h"

#include <signal.h>
#include <string.h>
#include <unistd.h>

static const int endings[] = {SIGHUP, SIGINT, SIGPIPE, SIGTERM};

/* It changes only while signals are held. */
static struct tempfile {
    struct tempfile *next;
    char path[];
} * tempfiles;

static void sweep_and_end(int number)
{
    for (const struct tempfile *tempfile = tempfiles; tempfile; tempfile = tempfile->next)
        unlink(tempfile->path);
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

void tempfile_track(const char *path)
{
    size_t size = strlen(path) + 1;
    struct tempfile *tempfile = allocate(1, sizeof *tempfile + size);
    memcpy(tempfile->path, path, size);
    tempfile->next = tempfiles;

    sigset_t before = hold_signals();
    catch_endings();
    tempfiles = tempfile;
    release_signals(&before);
}

int tempfile_create(char *template)
{
    sigset_t before = hold_signals();
    int descriptor = mkstemp(template);
    if (descriptor >= 0)
        tempfile_track(template);
    release_signals(&before);
    return descriptor;
}

void tempfile_forget(const char *path)
{
    struct tempfile **link = &tempfiles;
    while (*link && strcmp((*link)->path, path) != 0)
        link = &(*link)->next;
    struct tempfile *found = *link;
    if (!found)
        return;
    sigset_t before = hold_signals();
    *link = found->next;
    release_signals(&before);
    free(found);
}

#include "measure/scratch.h"

#include <errno.h>
#include <fcntl.h>
#include <fts.h>
#include <stdio.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

static const int endings[] = {SIGHUP, SIGINT, SIGPIPE, SIGQUIT, SIGTERM};

/* A build may leave folders that cannot be written to, as Go's cache of modules does. */
static void empty_tree(const char *path)
{
    FTS *walk =
        fts_open((char *[]){(char *)path, NULL}, FTS_PHYSICAL | FTS_XDEV | FTS_NOCHDIR, NULL);
    for (const FTSENT *entry; walk && (entry = fts_read(walk));) {
        if (entry->fts_info == FTS_D)
            chmod(entry->fts_path, S_IRWXU);
        else if (entry->fts_level > FTS_ROOTLEVEL)
            remove(entry->fts_path);
    }
    if (walk)
        fts_close(walk);
}

void remove_tree(const char *path)
{
    empty_tree(path);
    rmdir(path);
}

/* One that is ignored, as under nohup, stays so. */
static void hold_endings(struct scratch *self)
{
    sigemptyset(&self->endings);
    for (size_t i = 0; i < COUNT_OF(endings); i++) {
        struct sigaction action;
        if (!sigaction(endings[i], NULL, &action) && action.sa_handler != SIG_IGN)
            sigaddset(&self->endings, endings[i]);
    }
    pthread_sigmask(SIG_BLOCK, &self->endings, &self->mask_before);
}

/* What a killed process has left there is cleared away. */
static bool claim(struct scratch *self, const char *path, struct error *error)
{
    struct stat status;
    self->lock = open(path, O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC);
    if (self->lock < 0 || fstat(self->lock, &status))
        return fail_errno(error, path);
    if (status.st_uid != geteuid() || flock(self->lock, LOCK_EX | LOCK_NB)) {
        close(self->lock);
        return fail_for(error, path,
                        "another search is using this folder: wait for it, or set TMPDIR");
    }
    empty_tree(path);
    return true;
}

bool scratch_open(struct scratch *self, const char *name, struct context *context)
{
    const char *given = getenv("TMPDIR") ?: "/tmp";
    AUTO_FREE char *parent = realpath(given, NULL);
    if (!parent)
        return fail_errno(&context->error, given);
    char *path = (char *)arena_printf(&context->arena, "%s/profdb-%s", parent, name ?: "XXXXXX");
    hold_endings(self);
    bool is_there = name ? !mkdir(path, S_IRWXU) || errno == EEXIST : mkdtemp(path) != NULL;
    if (is_there ? claim(self, path, &context->error) : fail_errno(&context->error, path))
        self->path = path;
    else
        pthread_sigmask(SIG_SETMASK, &self->mask_before, NULL);
    return self->path;
}

void scratch_free(struct scratch *self)
{
    if (!self->path)
        return;
    remove_tree(self->path);
    close(self->lock);
    pthread_sigmask(SIG_SETMASK, &self->mask_before, NULL);
}

bool scratch_goes_on(const struct scratch *self, struct error *error)
{
    sigset_t pending;
    sigpending(&pending);
    sigandset(&pending, &pending, &self->endings);
    return sigisemptyset(&pending) || fail(error, "interrupted");
}

const char *scratch_folder(const struct scratch *self, const char *name, struct context *context)
{
    const char *path = arena_printf(&context->arena, "%s/%s", self->path, name);
    remove_tree(path);
    return !mkdir(path, S_IRWXU) || fail_errno(&context->error, path) ? path : NULL;
}

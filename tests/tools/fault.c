/*
 * Preloaded into a program, it strikes just before the FAULT_STEP-th call that changes a file. It
 * raises FAULT_SIGNAL, or without one lets every write from then on find the disk full.
 */
#undef _FILE_OFFSET_BITS /* or some of these names would stand for others */

#include <dlfcn.h>
#include <errno.h>
#include <signal.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#define REAL(function) ((__typeof__(&(function)))dlsym(RTLD_NEXT, #function))

static long setting(const char *name)
{
    return strtol(getenv(name) ?: "0", NULL, 10);
}

/* Returns whether the disk is full. */
static bool take_step(void)
{
    static long steps;
    int signal = (int)setting("FAULT_SIGNAL");
    if (++steps == setting("FAULT_STEP") && signal)
        raise(signal);
    return steps >= setting("FAULT_STEP") && !signal;
}

ssize_t pwrite64(int descriptor, const void *bytes, size_t size, off64_t offset)
{
    if (!take_step())
        return REAL(pwrite64)(descriptor, bytes, size, offset);
    errno = ENOSPC;
    return -1;
}

int ftruncate64(int descriptor, off64_t size)
{
    take_step();
    return REAL(ftruncate64)(descriptor, size);
}

int unlink(const char *path)
{
    take_step();
    return REAL(unlink)(path);
}

int rename(const char *from, const char *to)
{
    take_step();
    return REAL(rename)(from, to);
}

/* What a killed process has written survives without a sync, so the tests need not wait for one. */
int fsync(int descriptor)
{
    (void)descriptor;
    take_step();
    return 0;
}

int fdatasync(int descriptor)
{
    return fsync(descriptor);
}

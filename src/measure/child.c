#include "measure/child.h"

#include <errno.h>
#include <fcntl.h>
#include <malloc.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

enum { KIBIBYTE = 1024, CANNOT_RUN = 127 };
#define NANO 1e9

double clock_now(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec / NANO;
}

static double nanoseconds(struct timeval time)
{
    return (double)time.tv_sec * NANO + (double)time.tv_usec * 1e3;
}

/* Writes an errno to `report` if it cannot. */
static _Noreturn void become(struct child child, int report)
{
    sigset_t none;
    sigemptyset(&none);
    sigprocmask(SIG_SETMASK, &none, NULL);
    setpgid(0, 0);
    if (dup2(open("/dev/null", O_RDONLY | O_CLOEXEC), STDIN_FILENO) >= 0 &&
        dup2(STDERR_FILENO, STDOUT_FILENO) >= 0 && (!child.directory || !chdir(child.directory)))
        execvp(child.arguments[0], (char *const *)child.arguments);
    int failure = errno;
    _exit(write(report, &failure, sizeof failure) < 0 ? EXIT_FAILURE : CANNOT_RUN);
}

/* The first signal is passed on, and a second kills. It is left waiting for the scratch. */
static int await(pid_t child, const sigset_t *signals, struct rusage *used)
{
    int status = 0, ending = 0;
    while (wait4(child, &status, WNOHANG, used) == 0) {
        int number = sigwaitinfo(signals, NULL);
        if (number < 0 || number == SIGCHLD)
            continue;
        kill(-child, ending ? SIGKILL : number);
        ending = number;
    }
    if (ending)
        raise(ending);
    return status;
}

/* The kernel counts toward a child's peak what it held before its exec. posix_spawn would lend it
 * all of our memory, while fork gives it only the heap, which is trimmed first. */
enum process_outcome child_run(struct child child, const struct scratch *scratch,
                               struct usage *usage, struct error *error)
{
    const char *name = child.arguments[0];
    sigset_t signals = scratch->endings, before;
    struct rusage used = {0};
    int report[2], failure = 0, status = 0;
    if (!scratch_goes_on(scratch, error) || (pipe2(report, O_CLOEXEC) && !fail_errno(error, name)))
        return PROCESS_NOT_STARTED;
    sigaddset(&signals, SIGCHLD);
    signal(SIGCHLD, SIG_DFL);
    pthread_sigmask(SIG_BLOCK, &signals, &before);
    malloc_trim(0);

    double start = clock_now();
    pid_t id = fork();
    if (id == 0)
        become(child, report[1]);
    failure = id < 0 ? errno : 0;
    close(report[1]);
    if (id > 0 && read(report[0], &failure, sizeof failure) >= 0)
        status = await(id, &signals, &used);
    *usage = (struct usage){(clock_now() - start) * NANO,
                            nanoseconds(used.ru_utime) + nanoseconds(used.ru_stime),
                            (double)used.ru_maxrss * KIBIBYTE};
    if (id > 0)
        kill(-id, SIGKILL);
    close(report[0]);
    pthread_sigmask(SIG_SETMASK, &before, NULL);

    if (failure) {
        fail(error, "cannot run %s: %s", name, strerror(failure));
        return PROCESS_NOT_STARTED;
    }
    if (WIFSIGNALED(status))
        fail(error, "%s was killed by signal %d (%s)", name, WTERMSIG(status),
             strsignal(WTERMSIG(status)));
    else if (status)
        fail(error, "%s exited with status %d", name, WEXITSTATUS(status));
    return scratch_goes_on(scratch, error) && !status ? PROCESS_SUCCEEDED : PROCESS_FAILED;
}

#include "serve/worker.h"

#include "base/fatal.h"

#include <errno.h>
#include <fcntl.h>
#include <math.h>
#include <signal.h>
#include <sys/resource.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <unistd.h>

enum { OUTPUT = STDERR_FILENO + 1, EXIT_REFUSED = 10, NICENESS = 10, PIECE_BYTES = 1 << 16 };

struct working {
    const struct work *work;
    struct buffer output;
    struct error error;
};

static void set_alarm(double seconds)
{
    long long microseconds = llround(ceil(fmin(seconds, INT32_MAX) * 1e6));
    struct timeval time = {microseconds / 1000000, microseconds % 1000000};
    setitimer(ITIMER_REAL, &(struct itimerval){.it_value = time}, NULL);
}

static void limit_memory(size_t megabytes)
{
#ifdef __SANITIZE_ADDRESS__ /* whose shadow memory would count */
    megabytes = 0;
#endif
    if (megabytes)
        setrlimit(RLIMIT_DATA, &(struct rlimit){megabytes << 20, megabytes << 20});
}

static void restore_signals(void)
{
    static const int endings[] = {SIGINT, SIGTERM, SIGALRM};
    sigset_t none;
    for (size_t i = 0; i < COUNT_OF(endings); i++)
        signal(endings[i], SIG_DFL);
    sigemptyset(&none);
    sigprocmask(SIG_SETMASK, &none, NULL);
}

static bool run_work(void *argument)
{
    struct working *self = argument;
    return self->work->run(self->work->argument, &self->output, &self->error);
}

static _Noreturn void be_worker(const struct work *work, int pipe)
{
    struct working self = {work};
    dup2(pipe, OUTPUT);
    closefrom(OUTPUT + 1); /* the server's connections must close when it closes them */
    FILE *stream = memory_check(fdopen(OUTPUT, "w"));
    restore_signals();
    setpriority(PRIO_PROCESS, 0, NICENESS); /* an ingest comes first */
    limit_memory(work->megabytes);
    set_alarm(work->seconds);
    bool is_done = fatal_catch(run_work, &self, &self.error);
    if (is_done)
        buffer_flush(&self.output, stream);
    else
        fputs(self.error.cause, stream);
    _exit(fclose(stream) != 0 ? EXIT_FAILURE : is_done ? EXIT_SUCCESS : EXIT_REFUSED);
}

static void give_up(struct worker *worker, enum work_outcome outcome, const char *reason)
{
    worker->outcome = outcome;
    worker->output.size = 0;
    buffer_add(&worker->output, reason);
}

void worker_start(struct worker *worker, const struct work *work)
{
    int ends[2];
    if (pipe(ends) != 0) {
        give_up(worker, WORK_CRASHED, strerror(errno));
        return;
    }
    pid_t process = fork();
    if (process == 0)
        be_worker(work, ends[1]);
    if (process < 0) {
        give_up(worker, WORK_CRASHED, strerror(errno));
        close(ends[0]);
    } else {
        fcntl(ends[0], F_SETFL, O_NONBLOCK);
        *worker = (struct worker){process, ends[0]};
    }
    close(ends[1]);
}

/* Returns how the process ended. */
static int reap(struct worker *worker)
{
    int status = 0;
    close(worker->pipe);
    waitpid(worker->process, &status, 0);
    worker->process = 0;
    return status;
}

void worker_read(struct worker *worker)
{
    struct buffer *output = &worker->output;
    ssize_t size;
    while ((size = read(worker->pipe, buffer_reserve(output, PIECE_BYTES), PIECE_BYTES)) > 0)
        output->size += (size_t)size;
    if (size < 0)
        return;
    int status = reap(worker);
    if (WIFEXITED(status) && WEXITSTATUS(status) == EXIT_SUCCESS)
        worker->outcome = WORK_DONE;
    else if (WIFEXITED(status) && WEXITSTATUS(status) == EXIT_REFUSED)
        worker->outcome = WORK_REFUSED;
    else if (WIFSIGNALED(status) && WTERMSIG(status) == SIGALRM)
        give_up(worker, WORK_TOO_SLOW, "it reached the limit of time");
    else
        give_up(worker, WORK_CRASHED,
                WIFSIGNALED(status) ? strsignal(WTERMSIG(status)) : "its process failed");
}

void worker_cancel(struct worker *worker, const char *reason)
{
    worker_free(worker);
    give_up(worker, WORK_CRASHED, reason);
}

void worker_free(struct worker *worker)
{
    if (worker->process) {
        kill(worker->process, SIGKILL);
        reap(worker);
    }
    buffer_free(&worker->output);
    *worker = (struct worker){0};
}

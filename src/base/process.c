#include "base/process.h"

#include "base/memory.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

enum { MOST_QUOTED = 1000, PIPE_SIZE = 1 << 20, CHUNK = 1 << 16 };

struct running {
    struct stream stream;
    const char *program;
    pid_t child; /* 0 once it has ended */
    int output;
    FILE *errors; /* unlike a pipe, it cannot fill up while the output is being read */
    struct buffer *remarks;
};

static void quote_errors(const struct running *self, struct buffer *words)
{
    char bytes[MOST_QUOTED];
    rewind(self->errors);
    struct text rest = {bytes, fread(bytes, 1, sizeof bytes, self->errors)};
    while (rest.size) {
        struct text line = text_trim(text_take_until(&rest, "\n"));
        if (line.size && words->size)
            buffer_add_byte(words, ' ');
        buffer_add_text(words, line);
    }
}

static bool wait_for_success(struct running *self, struct error *error)
{
    int status;
    if (TEMP_FAILURE_RETRY(waitpid(self->child, &status, 0)) < 0)
        return fail(error, "cannot wait for %s: %s", self->program, strerror(errno));
    self->child = 0;
    AUTO(buffer) words = {0};
    quote_errors(self, &words);
    const char *says = words.size ? ", and says: " : "";
    if (WIFSIGNALED(status))
        return fail(error, "%s was ended by signal %d%s%s", self->program, WTERMSIG(status), says,
                    buffer_string(&words));
    if (status)
        return fail(error, "%s failed%s%s", self->program, says, buffer_string(&words));
    if (words.size)
        buffer_printf(self->remarks, "%s says: %s", self->program, buffer_string(&words));
    return true;
}

static ssize_t read_output(struct stream *stream, char *into, size_t room, struct error *error)
{
    struct running *self = (struct running *)stream;
    ssize_t size = TEMP_FAILURE_RETRY(read(self->output, into, room));
    if (size < 0)
        fail(error, "cannot read from %s: %s", self->program, strerror(errno));
    return size || wait_for_success(self, error) ? size : -1;
}

static void close_running(struct stream *stream)
{
    struct running *self = (struct running *)stream;
    if (self->child) {
        kill(self->child, SIGKILL);
        TEMP_FAILURE_RETRY(waitpid(self->child, NULL, 0));
    }
    if (self->output >= 0)
        close(self->output);
    if (self->errors)
        fclose(self->errors);
    free(self);
}

/* Returns 0, or an errno. */
static int spawn(struct running *self, const char *const *arguments)
{
    int ends[2];
    if (!(self->errors = tmpfile()) || pipe2(ends, O_CLOEXEC) != 0)
        return errno;
    self->output = ends[0];
    fcntl(self->output, F_SETPIPE_SZ, PIPE_SIZE); /* so that the program seldom waits */

    posix_spawn_file_actions_t actions;
    pid_t child;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
    posix_spawn_file_actions_adddup2(&actions, ends[1], STDOUT_FILENO);
    posix_spawn_file_actions_adddup2(&actions, fileno(self->errors), STDERR_FILENO);
    int failure =
        posix_spawnp(&child, self->program, &actions, NULL, (char *const *)arguments, environ);
    posix_spawn_file_actions_destroy(&actions);
    close(ends[1]);
    self->child = failure ? 0 : child;
    return failure;
}

struct stream *process_open(const char *const *arguments, struct buffer *remarks,
                            struct error *error)
{
    struct running *self = allocate(1, sizeof *self);
    *self = (struct running){.stream = {read_output, close_running},
                             .program = arguments[0],
                             .output = -1,
                             .remarks = remarks};
    int failure = spawn(self, arguments);
    if (!failure)
        return &self->stream;
    fail(error, "cannot run %s: %s", self->program, strerror(failure));
    close_running(&self->stream);
    return NULL;
}

enum process_outcome process_run(const char *const *arguments, struct buffer *output,
                                 struct error *error)
{
    AUTO(buffer) remarks = {0};
    struct stream *stream = process_open(arguments, &remarks, error);
    if (!stream)
        return PROCESS_NOT_STARTED;
    ssize_t size;
    while ((size = stream->read(stream, buffer_reserve(output, CHUNK), CHUNK, error)) > 0)
        output->size += (size_t)size;
    stream->close(stream);
    return size ? PROCESS_FAILED : PROCESS_SUCCEEDED;
}

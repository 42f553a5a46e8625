#include "base/process.h"

#include "base/memory.h"

#include <errno.h>
#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

enum { CHUNK = 1 << 16 };

static void close_file(FILE **file)
{
    if (*file)
        fclose(*file);
}

static void read_back(FILE *file, struct buffer *text)
{
    rewind(file);
    for (size_t size; (size = fread(buffer_reserve(text, CHUNK), 1, CHUNK, file));)
        text->size += size;
}

/* Returns 0, or an errno. */
static int spawn_and_wait(const char *const *arguments, FILE *output, FILE *errors, int *status)
{
    posix_spawn_file_actions_t actions;
    pid_t child;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
    posix_spawn_file_actions_adddup2(&actions, fileno(output), STDOUT_FILENO);
    posix_spawn_file_actions_adddup2(&actions, fileno(errors), STDERR_FILENO);
    int failure =
        posix_spawnp(&child, arguments[0], &actions, NULL, (char *const *)arguments, environ);
    posix_spawn_file_actions_destroy(&actions);
    if (!failure && TEMP_FAILURE_RETRY(waitpid(child, status, 0)) < 0)
        return errno;
    return failure;
}

enum process_outcome process_run(const char *const *arguments, struct buffer *output,
                                 struct error *error)
{
    /* Files, unlike two pipes, cannot fill up while the other one is being read. */
    __attribute__((cleanup(close_file))) FILE *printed = tmpfile();
    __attribute__((cleanup(close_file))) FILE *errors = tmpfile();
    int status = 0;
    int failure = printed && errors ? spawn_and_wait(arguments, printed, errors, &status) : errno;
    if (failure || !printed || !errors) {
        fail(error, "cannot run %s: %s", arguments[0], strerror(failure));
        return PROCESS_NOT_STARTED;
    }
    if (status == 0) {
        read_back(printed, output);
        return PROCESS_SUCCEEDED;
    }
    AUTO(buffer) complaint = {0};
    read_back(errors, &complaint);
    struct text rest = buffer_text(&complaint), line = text_take_until(&rest, "\n");
    fail(error, "%s says: %.*s", arguments[0], TEXT_BRIEF(line));
    return PROCESS_FAILED;
}

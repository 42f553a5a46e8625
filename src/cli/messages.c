#include "cli/messages.h"

#include "base/utf8.h"

#include <time.h>
#include <unistd.h>

enum { BAR_WIDTH = 30 };

PRINTF_LIKE(2, 0) static void say_after(const char *lead, const char *format, va_list arguments)
{
    AUTO(buffer) line = {0};
    AUTO_FREE char *message = allocate_formatted(format, arguments);
    buffer_add(&line, lead);
    utf8_add_printable(&line, text_of(message));
    buffer_add_byte(&line, '\n');
    buffer_flush(&line, stderr);
}

void say(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    say_after("profdb: ", format, arguments);
    va_end(arguments);
}

void say_plainly(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    say_after("", format, arguments);
    va_end(arguments);
}

static void clear_progress(struct cli *cli)
{
    if (cli->progress.drawn > 0)
        fputs("\r\033[K", stderr);
    cli->progress.drawn = 0;
}

void say_error(struct cli *cli)
{
    const struct error *error = &cli->context.error;
    AUTO(buffer) where = {0};
    buffer_add_location(&where, error->path, error->line);
    clear_progress(cli);
    say("%s%s", buffer_string(&where), error->cause);
}

void say_note(struct context *context, const char *line)
{
    clear_progress((struct cli *)context);
    (line[0] == ' ' ? say_plainly : say)("%s", line); /* an indented line is an item of a list */
}

void say_progress(struct context *context, size_t bytes, size_t total)
{
    __auto_type bar = &((struct cli *)context)->progress;
    struct timespec clock;
    clock_gettime(CLOCK_MONOTONIC, &clock);
    double now = (double)clock.tv_sec + (double)clock.tv_nsec / 1e9;
    if (bar->started == 0)
        bar->started = now;
    if (now - bar->started < 0.25 || now - bar->drawn < 0.1 || !isatty(STDERR_FILENO))
        return;
    bar->drawn = now;

    fputs("\rreading ", stderr);
    if (total && bytes <= total) {
        int filled = (int)(bytes * BAR_WIDTH / total);
        fprintf(stderr, "[%.*s%*s] %3zu%% ", filled, "##############################",
                BAR_WIDTH - filled, "", bytes * 100 / total);
    }
    fprintf(stderr, "%.0f MB\033[K", (double)bytes / 1e6);
}

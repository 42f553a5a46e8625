#include "cli/messages.h"

#include "base/utf8.h"

#include <inttypes.h>
#include <time.h>
#include <unistd.h>

enum { MOST_WARNINGS = 50, BAR_WIDTH = 30 };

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

static void say_located(const char *lead, const char *path, int64_t line, const char *message)
{
    AUTO(buffer) where = {0};
    if (path && *path)
        buffer_printf(&where, "%s: ", strcmp(path, "-") ? path : "standard input");
    if (line)
        buffer_printf(&where, "line %" PRId64 ": ", line);
    say_plainly("%s%s%s", lead, buffer_string(&where), message);
}

void say_error(const struct error *error)
{
    say_located("profdb: ", error->path, error->line, error->cause);
}

void say_warnings(const struct profile *profile, const char *lead)
{
    for (size_t i = 0; i < profile->warnings.count && i < MOST_WARNINGS; i++) {
        const struct warning *warning = &profile->warnings.items[i];
        say_located(lead, warning->path, warning->line, warning->message);
    }
    if (profile->warnings.count > MOST_WARNINGS)
        say_plainly("%sand %zu more", lead, profile->warnings.count - MOST_WARNINGS);
}

void progress_bar_update(void *context, size_t bytes)
{
    struct progress_bar *bar = context;
    struct timespec clock;
    clock_gettime(CLOCK_MONOTONIC, &clock);
    double now = (double)clock.tv_sec + (double)clock.tv_nsec / 1e9;
    if (bar->started == 0)
        bar->started = now;
    if (now - bar->started < 0.25 || now - bar->drawn < 0.1 || !isatty(STDERR_FILENO))
        return;
    bar->drawn = now;

    size_t done = bar->done_before + bytes;
    fputs("\rreading ", stderr);
    if (bar->total && done <= bar->total) {
        int filled = (int)(done * BAR_WIDTH / bar->total);
        fprintf(stderr, "[%.*s%*s] %3zu%% ", filled, "##############################",
                BAR_WIDTH - filled, "", done * 100 / bar->total);
    }
    fprintf(stderr, "%.0f MB\033[K", (double)done / 1e6);
}

void progress_bar_clear(struct progress_bar *bar)
{
    if (bar->drawn > 0)
        fputs("\r\033[K", stderr);
    bar->drawn = 0;
}

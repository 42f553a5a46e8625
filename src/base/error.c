#include "base/error.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>

bool fail_at_line(struct error *error, int64_t line, const char *format, va_list arguments)
{
    error->path[0] = '\0';
    error->line = line;
    error->is_usage = false;
    vsnprintf(error->cause, sizeof error->cause, format, arguments);
    return false;
}

bool fail(struct error *error, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    fail_at_line(error, 0, format, arguments);
    va_end(arguments);
    return false;
}

bool fail_usage(struct error *error, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    fail_at_line(error, 0, format, arguments);
    va_end(arguments);
    error->is_usage = true;
    return false;
}

bool fail_for(struct error *error, const char *path, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    fail_at_line(error, 0, format, arguments);
    va_end(arguments);
    return fail_in(error, path);
}

bool fail_errno(struct error *error, const char *path)
{
    return fail_for(error, path, "%s", strerror(errno));
}

bool fail_in(struct error *error, const char *path)
{
    if (!error->path[0])
        snprintf(error->path, sizeof error->path, "%s", path);
    return false;
}

bool fail_more(struct error *error, const char *format, ...)
{
    size_t used = strlen(error->cause);
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(error->cause + used, sizeof error->cause - used, format, arguments);
    va_end(arguments);
    return false;
}

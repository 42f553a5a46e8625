#include "base/context.h"

#include "base/files.h"

void note(struct context *context, const char *format, ...)
{
    if (!context->on_note)
        return;
    va_list arguments;
    va_start(arguments, format);
    AUTO_FREE char *line = allocate_formatted(format, arguments);
    va_end(arguments);
    context->on_note(context, line);
}

bool context_check_output(struct context *context, const char *path)
{
    return !path || !is_same_file(path, context->warehouse) ||
           fail_for(&context->error, path, "this is the warehouse itself");
}

void context_free(struct context *context)
{
    arena_free(&context->arena);
}

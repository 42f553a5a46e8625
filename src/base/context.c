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

void context_add_input(struct context *context, const char *path)
{
    vector_push(&context->inputs,
                strcmp(path, "-") ? arena_string(&context->arena, path) : "/dev/stdin");
}

bool context_check_output(struct context *context, const char *path)
{
    struct error *error = &context->error;
    if (!path || !strcmp(path, "-"))
        return true;
    AUTO_FREE char *database = database_path_of(path);
    const char *part = strcmp(database, path) ? "a journal of " : "";
    if (context->warehouse && is_same_file(database, context->warehouse))
        return fail_for(error, path, "this is %sthe warehouse itself", part);
    if (is_warehouse(database) || is_warehouse(path))
        return fail_for(error, path, "this is %sa warehouse: choose another name for the output",
                        part);
    FOR_EACH (input, &context->inputs)
        if (is_same_file(path, *input) && is_regular_file(path))
            return fail_for(error, path,
                            "this is one of the inputs: choose another name for the output");
    return true;
}

void context_free(struct context *context)
{
    free(context->inputs.items);
    arena_free(&context->arena);
}

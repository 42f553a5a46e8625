#include "base/fatal.h"

#include <setjmp.h>
#include <stdlib.h>

struct catcher {
    jmp_buf escape;
    struct error *error;
};

static void (*program_handler)(const char *cause);
static _Thread_local struct catcher *innermost;

void fatal(const char *format, ...)
{
    struct error error;
    va_list arguments;
    va_start(arguments, format);
    fail_at_line(&error, 0, format, arguments);
    va_end(arguments);
    if (innermost) {
        *innermost->error = error;
        longjmp(innermost->escape, 1);
    }
    if (program_handler)
        program_handler(error.cause);
    abort();
}

void fatal_set_handler(void (*handler)(const char *cause))
{
    program_handler = handler;
}

bool fatal_catch(bool (*work)(void *context), void *context, struct error *error)
{
    struct catcher catcher = {.error = error};
    struct catcher *const outer = innermost;
    volatile bool succeeded = false;
    innermost = &catcher;
    if (!setjmp(catcher.escape))
        succeeded = work(context);
    innermost = outer;
    return succeeded;
}

bool fatal_is_caught(void)
{
    return innermost;
}

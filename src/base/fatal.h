/*
 * The two failures that no caller can do anything about: memory has run out, or profdb itself is
 * wrong. They are not returned. A program ends on them, and a guest in another program escapes.
 */
#pragma once

#include "base/error.h"

PRINTF_LIKE(1, 2) _Noreturn void fatal(const char *format, ...);

/* The handler must not return. Without one, the program aborts. */
void fatal_set_handler(void (*handler)(const char *cause));

/* Runs `work` on this thread alone, and turns a fatal failure in it into an error. Whatever the
 * work had allocated by then is lost. */
bool fatal_catch(bool (*work)(void *context), void *context, struct error *error);
/* Whether this thread is inside fatal_catch. */
bool fatal_is_caught(void);

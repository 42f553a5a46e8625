/* How library code reports failure: it fills in the caller's error and returns false. */
#pragma once

#include <stdarg.h>
#include <stdbool.h>
#include <stdint.h>

#define PRINTF_LIKE(format_index, first) __attribute__((format(printf, format_index, first)))

struct error {
    char path[1024]; /* the file at fault, or empty */
    int64_t line;    /* from 1, or 0 if no line is at fault */
    bool is_usage;   /* the request itself is wrong, whatever the files hold */
    char cause[3072];
};

/* These replace whatever the error held, and return false so that `return fail(...)` reads well. */
PRINTF_LIKE(2, 3) bool fail(struct error *error, const char *format, ...);
PRINTF_LIKE(2, 3) bool fail_usage(struct error *error, const char *format, ...);
PRINTF_LIKE(3, 0)
bool fail_at_line(struct error *error, int64_t line, const char *format, va_list arguments);
PRINTF_LIKE(3, 4) bool fail_for(struct error *error, const char *path, const char *format, ...);
bool fail_errno(struct error *error, const char *path);

/* Names the file at fault, unless one is named already. Returns false. */
bool fail_in(struct error *error, const char *path);

/* Adds to the end of the cause. Returns false. */
PRINTF_LIKE(2, 3) bool fail_more(struct error *error, const char *format, ...);

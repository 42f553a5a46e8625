/*
 * Printing rows in the format that the session asks for.
 *
 * CSV and JSON get every column, raw. Tables and Markdown get the columns of a layout, readable,
 * without those that are null throughout.
 */
#pragma once

#include "base/buffer.h"
#include "cli/session.h"

enum style {
    STYLE_PLAIN,   /* as it is */
    STYLE_NAME,    /* a function's, which is shortened to fit a terminal */
    STYLE_AMOUNT,  /* in the row's `unit` if it has one, else in the session's */
    STYLE_COUNT,   /* 1.2G */
    STYLE_PERCENT, /* 12.3% */
    STYLE_SIGNED_AMOUNT,
    STYLE_SIGNED_PERCENT,
    STYLE_VERDICT, /* coloured by what it says */
};

struct column {
    const char *key; /* NULL ends a layout */
    const char *heading;
    enum style style;
};

/* With no layout, all columns are plain, and rows too wide for the terminal become records. */
void print_rows(struct session *session, const struct rows *rows, const struct column *layout);

/* One table of a result that has several, which in JSON is one object. */
struct section {
    const char *name;
    const struct rows *rows;
    const struct column *layout;
    bool is_object; /* it has one row, and no brackets in JSON */
    size_t limit;
};

void print_sections(struct session *session, const struct section *sections, size_t count);

/* A result that comes in batches, as CSV or JSON. */
struct row_printer {
    enum format format;
    size_t printed;
    bool started;
};

void print_batch(struct row_printer *printer, const struct rows *batch, bool is_last);

/* A line of prose above or below a table. CSV and JSON do without. */
PRINTF_LIKE(2, 3) void print_note(struct session *session, const char *format, ...);

void print_table(const struct rows *rows, const struct column *layout, const char *unit,
                 enum format format);

/*
 * Printing rows to standard output, in the format that the user asks for.
 *
 * CSV and JSON get every column, raw. Tables and Markdown get the columns of a layout, readable,
 * without those that are null throughout.
 */
#pragma once

#include "base/buffer.h"
#include "query/answer.h"

enum format { FORMAT_TABLE, FORMAT_CSV, FORMAT_JSON, FORMAT_MARKDOWN };

/* By enum format, and then NULL. */
extern const char *const format_names[];

struct printer {
    int format;       /* an enum format */
    const char *unit; /* of amounts; NULL for a count */
};

static inline bool prints_for_people(const struct printer *printer)
{
    return printer->format == FORMAT_TABLE || printer->format == FORMAT_MARKDOWN;
}

enum style {
    STYLE_PLAIN,   /* as it is */
    STYLE_NAME,    /* a function's, which is [unknown] if it is NULL */
    STYLE_AMOUNT,  /* in the row's `unit` if it has one, else in the printer's */
    STYLE_COUNT,   /* 1.2G */
    STYLE_PERCENT, /* 12.3% */
    STYLE_SIGNED_AMOUNT,
    STYLE_SIGNED_PERCENT,
    STYLE_VERDICT, /* coloured by what it says */
    STYLE_HIDDEN,  /* not at all */
};

struct column {
    const char *key; /* NULL ends a layout */
    const char *heading;
    enum style style;
};

/* With no layout, all columns are plain, and rows too wide for the terminal become records. */
void print_rows(const struct printer *printer, const struct rows *rows,
                const struct column *layout);
/* The same for at most `limit` of them, or with 0 for all. */
void print_first_rows(const struct printer *printer, const struct rows *rows,
                      const struct column *layout, int64_t limit);

/* One table of an answer that has several, which in JSON is one object. */
struct section {
    const char *name;            /* NULL ends a list */
    const struct column *layout; /* without one, people do not get the table */
    bool is_object;              /* it has one row, and no brackets in JSON */
};

void print_sections(const struct printer *printer, struct answer *answer,
                    const struct section *sections);

/* Prints results that come in batches, up to `limit` rows of each. */
struct result_printer {
    const struct printer *printer;
    size_t limit, received;
    bool started;
    struct buffer text; /* what is not written yet */
    struct rows table;  /* which has to be whole before its columns can be measured */
};

/* For a struct row_sink. */
bool print_result_batch(void *result_printer, struct rows *batch, bool is_last);
void result_printer_free(struct result_printer *results);

/* A line of prose above or below a table. CSV and JSON do without. */
PRINTF_LIKE(2, 3) void print_note(const struct printer *printer, const char *format, ...);

void print_table(const struct rows *rows, const struct column *layout, const char *unit,
                 enum format format);

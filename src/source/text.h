/* A program's text, with the spans that a profile gives costs for laid over it. */
#pragma once

#include "base/buffer.h"
#include "source/tree.h"
#include "store/run.h"

/* A span, with its rows of queries/heat.sql: one for each metric. */
struct hot_span {
    size_t first_row, end_row;
    size_t start, end; /* in characters of the file; the end is not included */
    uint32_t outer;    /* the span around it, or 0 */
};

/* Characters of one line that have the same innermost span. */
struct segment {
    struct text text;
    uint32_t line, span;
};

struct source_file {
    struct buffer content;
    VECTOR(struct hot_span) spans;   /* the first stands for "none" */
    VECTOR(struct segment) segments; /* every line has at least one */
    const char *note;                /* why the file, or some of its spans, cannot be shown */
};

/* Reads the file of those rows of the tree's. */
void source_file_load(struct source_file *file, const struct source_tree *tree, size_t first,
                      size_t end);
void source_file_free(struct source_file *file);

/* The span's share of the metric's total, in percent. */
double source_span_share(const struct source_file *file, const struct rows *heat, uint32_t span,
                         const char *metric);

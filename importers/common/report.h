/* For reports that were printed for people, often amid a program's own output. */
#pragma once

#include "importers/importer.h"

#define DIGITS "0123456789"

/* The whole input, which stays valid, and can still be read by line. */
bool report_whole(struct import *import, struct text *whole);
/* Makes `position`, in that whole, the next byte to read, and its line the one to blame. */
void report_seek(struct import *import, const char *position);
/* The next line that is not blank, without the blanks at its end. */
bool report_line(struct import *import, struct text *line);
/* Fails if this is really several lines, with carriage returns between them. */
bool report_check_line_end(struct import *import, struct text line);
/* For a form with no mark at its end: warns if the line just read has no newline. */
void report_doubt_end(struct import *import);

/* 12.5 or 12,5, as the locale had it. A percent sign may follow. */
bool report_decimal(struct text text, double *number);
/* 1234567 or 1,234,567. */
bool report_count(struct text text, int64_t *count);
/* A rule of dashes or equals signs. */
bool report_is_rule(struct text line);

/* Rounds a figure that had to be worked out. Below 0 is 0; past 2^63-1 is an overflow. */
int64_t report_round(struct import *import, double figure);

/* Starts a profile: its format, and the metric that it ranks by. */
void report_begin(struct import *import, const char *format, const char *metric);

/* A function as a tool's report names it. `span` has no file: that is interned here. */
struct label {
    struct text symbol, name, module, file;
    struct span_key span;
};

bool report_function(struct import *import, struct label label, uint32_t *function);
bool report_span(struct import *import, struct text file, struct span_key span, uint32_t *id);

void report_cost(struct import *import, uint32_t function, uint32_t metric, int64_t self,
                 int64_t inclusive);
/* Adds to the calls from one function to another, and returns that edge. */
uint32_t report_call(struct import *import, uint32_t caller, uint32_t callee, int64_t calls);

/* Adds to the cost of a line or an address. */
void report_place_cost(struct import *import, struct block_key place, uint32_t metric,
                       int64_t self);
/* A metric that the input names. Fails past the limit of their number. */
bool report_metric(struct import *import, struct text name, struct text unit, enum metric_kind kind,
                   uint32_t *metric);
/* The last part of a path, which names a module: the folder differs from build to build. */
struct text report_file_name(struct text path);

/* The path from the root to the last node of a tree that is listed top down. */
struct tree_path {
    VECTOR(uint32_t) frames;
    uint32_t thread;
};

/* Adds a node at `depth`, from 0. Fails if it has no parent, or lies too deep. */
bool tree_path_add(struct import *import, struct tree_path *path, size_t depth, uint32_t function,
                   uint32_t *frame);
void tree_path_free(struct tree_path *path);

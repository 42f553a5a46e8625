/*
 * The lines of the report that GNU gprof prints. A row of its flat profile, and an entry of its
 * call graph, in which a function's callers stand above it and its callees below:
 *
 *      19.33      0.38     0.11        3    36.72    36.72  fib
 *
 *                                    25080             fib [5]
 *                     0.11    0.00       3/3           main [1]
 *     [5]     19.3    0.11    0.00       3+25080   fib [5]
 *                                    25080             fib [5]
 */
#pragma once

#include "importers/common/text_report.h"

struct gprof_row {
    struct text name;
    int64_t calls; /* recursive ones too, where the row gives them; UNKNOWN if it is blank */
    double self, children;      /* seconds */
    double percent, cumulative; /* only in the flat profile */
    /* The rest is only in the call graph. */
    bool is_primary; /* it is the row of the entry's own function */
    bool is_timed;   /* calls within a recursion are not */
    bool is_listed;  /* the function was not left out by an option */
    bool is_in_cycle, is_whole_cycle;
};

bool gprof_is_flat_heading(struct text line);
bool gprof_is_graph_heading(struct text line);
/* That of the call graph as BSD lays it out, whose flat profile has other names. */
bool gprof_is_bsd_heading(struct text line);

/* Whether a line is meant as a row, and not as prose. */
bool gprof_starts_flat_row(struct text line);
bool gprof_starts_primary_row(struct text line);

/* These fail if the row is damaged. */
bool gprof_parse_flat_row(struct text line, struct gprof_row *row);
bool gprof_parse_graph_row(struct text line, struct gprof_row *row);

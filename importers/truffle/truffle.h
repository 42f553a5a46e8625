/* What Truffle's sampler and tracer share: how they print a place in the source, and a table. */
#pragma once

#include "importers/common/json_report.h"

/* Whichever of the two the text holds, or NULL. The tool's name comes last in the JSON, so a file
 * that is cut short lacks it; one with no rows lacks their key. */
const char *truffle_json_marker(struct text text, const char *row_key, const char *tool);
/* The root_name and source_section of a node. */
bool truffle_json_function(struct import *import, const struct json *node,
                           struct named_function *named);

enum { TRUFFLE_MOST_FIGURES = 3 };

/*     name || 80ms 3.8% || 80ms 3.8% || file~2-3:80-141     */
struct truffle_row {
    size_t depth;
    struct named_function named;
    int64_t figures[TRUFFLE_MOST_FIGURES];
};

/* Reads the text reports of one tool. Each has a title, then tables, and ends with a rule. */
struct truffle_tables {
    size_t figure_count;
    const char *unit; /* what follows each figure */
    bool (*is_title)(struct text line);
    bool (*begin)(struct import *import, struct text title, void *context);
    bool (*add_row)(struct import *import, const struct truffle_row *row, uint32_t thread,
                    void *context);
    bool (*finish)(struct import *import, void *context);
};

bool truffle_read_tables(struct import *import, const struct truffle_tables *tables, void *context);

/*
 * A fast scanner for one function of a YAML profile, in exactly the layout that LLVM writes.
 *
 * It gives the events that libyaml would give, or declines. It has no errors of its own.
 */
#pragma once

#include "base/buffer.h"
#include "base/memory.h"

#include <yaml.h>

/* What stands in front of each function's name, and the column in which its mapping starts. */
#define LAYOUT_LEAD "\n  - name:            "
enum { LAYOUT_LEAD_SIZE = sizeof LAYOUT_LEAD - 1, LAYOUT_FUNCTION_COLUMN = 4 };

struct layout_event {
    yaml_event_type_t type;
    uint32_t line;        /* counted from the function's first, which is 0 */
    uint32_t start, size; /* of a scalar in `text`, where any byte may follow it */
};

struct yaml_layout {
    struct buffer text;
    VECTOR(struct layout_event) events;
};

/* `function` runs from the end of one lead to the end of the next, and so do the events: from the
 * key `name` to the start of the next function's mapping. There are none if it declines. */
bool yaml_layout_scan(struct yaml_layout *layout, struct text function);
void yaml_layout_free(struct yaml_layout *layout);

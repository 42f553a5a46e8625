/* For samplers, whose records are whole stacks. Memory follows the number of distinct ones. */
#pragma once

#include "importers/common/text_report.h"

struct stack_entry {
    uint32_t function;
    bool inlined;
    uint32_t span; /* its line, if known */
};

/* The leaf comes first. */
struct stack {
    VECTOR(struct stack_entry) entries;
    uint32_t labels; /* a label set */
};

/* These fail if one more entry would pass the limit of a tree's depth. */
bool stack_check_depth(struct import *import, size_t depth);
bool stack_push(struct import *import, struct stack *stack, struct stack_entry entry);
/* The frame of its leaf, which is added with its callers if it is new. Empties the stack. */
uint32_t stack_take_frame(struct import *import, struct stack *stack, uint32_t thread);
void stack_free(struct stack *stack);

/* Adds to the self cost of a leaf, to that of its line if it has one, and to the total. */
void stack_add_cost(struct profile *profile, uint32_t frame, uint32_t metric, int64_t cost,
                    int64_t samples);

/* Works out the functions' costs. Without stacks, a sample tells nothing of callers: the frames,
 * which are all roots, are dropped, and inclusive costs stay unknown. */
void stacks_finish(struct import *import, bool has_stacks);

/*
 * What Austin, the sampler for Python, adds to folded stacks. Each line is one sample, and the mode
 * in the header says what its figure is.
 *
 *     # austin: 3.6.0
 *     # mode: cpu
 *     P123;T0:456;FILE:NAME:LINE;FILE:NAME:LINE FIGURE
 */
#pragma once

#include "importers/common/stacks.h"

struct austin {
    bool is_writer;                 /* a comment says that Austin wrote the file */
    const struct austin_mode *mode; /* NULL until the header of such a file gives one */
};

/* `comment` follows the # of any folded file. */
bool austin_read_comment(struct import *import, struct austin *austin, struct text comment);
/* Takes P123;T456 from the start of a stack. Empty if it is not there. */
struct text austin_take_thread(struct text *stack);
bool austin_add_sample(struct import *import, const struct austin *austin, uint32_t frame,
                       struct text figures);

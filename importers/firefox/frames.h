/* From a row of a thread's frameTable to a function and a line. */
#pragma once

#include "importers/common/stacks.h"
#include "importers/firefox/tables.h"

struct firefox_frames {
    struct import *import;
    struct firefox_tables tables;
    bool any_address;       /* a frame in a library had an address for its name */
    bool any_named;         /* --binary had the library of one of those */
    struct text first_bare; /* the first library that it had not */
};

/* `is_unknown` tells that the entry stands for all of a library's code that has no name. */
bool firefox_frame(struct firefox_frames *frames, int64_t row, bool is_leaf,
                   struct stack_entry *entry, bool *is_unknown);

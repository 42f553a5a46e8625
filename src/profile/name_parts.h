/* The parts of a function's readable name, in the languages that profilers print. */
#pragma once

#include "base/text.h"

struct name_parts {
    struct text bare;      /* without a return type, parameters, or a remark such as (file:12) */
    struct text namespace; /* that, without its last part; empty if it has only one */
};

/* Parts are joined by ::, :, . or #, except within any kind of brackets. */
struct name_parts name_split(struct text name);

/* The parts of a function's readable name, in the languages that profilers print, and of a path. */
#pragma once

#include "base/buffer.h"

struct name_parts {
    struct text bare;      /* without a return type, parameters, or a remark such as (file:12) */
    struct text namespace; /* that, without its last part; empty if it has only one */
};

/* Parts are joined by ::, :, . or #, except within any kind of brackets. */
struct name_parts name_split(struct text name);

/* A bare name without its first part, or the first folder of its package. Empty if that is all. */
struct text name_without_first_part(struct text name);

/* Sets `clean` to the path without . and DIR/.., so that one file has one spelling. */
void path_clean(struct text path, struct buffer *clean);
/* How many bytes two paths have in common at their ends, in whole names. */
size_t path_common_ending(struct text a, struct text b);

/* What does not last in a name: the one table of what compilers, bundlers and runtimes make up. */
#pragma once

#include "base/buffer.h"

/* Without the endings that a compiler gives to its own copies and pieces of a function. */
struct text name_without_copies(struct text symbol);

/* These shorten what the buffer holds. A linker's symbol can only name a routine's variant for one
 * CPU. All rules apply to a label, which is a function or a file as some profiler prints it. */
void name_keep_routine(struct buffer *name);
void name_keep_lasting(struct buffer *label);

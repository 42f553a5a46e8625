/* Functions of scripts, which a profile names by a path or a URL. */
#pragma once

#include "importers/common/record.h"

/* The key of a function that starts at `span`, which has no file yet. It is not added to the
 * profile. Its module is the part of the URL that is the same wherever the program is installed. */
bool script_function(struct import *import, struct text name, struct text url, struct span_key span,
                     struct function_key *function);

/* Whether a frame without a file is no function, but stands for the time of its caller. */
bool script_is_own_time(struct text name);
/* Whether it is one of those that .NET's tools put above each stack, with ids that do not last. */
bool script_is_heading(struct text name);

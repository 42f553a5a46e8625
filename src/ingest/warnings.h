/* Passing a profile's warnings on to the user. */
#pragma once

#include "base/context.h"
#include "base/files.h"
#include "profile/profile.h"

/* Notes those from position `first` on, each after `lead`. Of very many, it only counts the rest.
 */
void note_warnings(struct context *context, const struct profile *profile, size_t first,
                   const char *lead);
/* Names what was found in directories and will not be read, each after `lead`. */
void note_left_out(struct context *context, const struct files *files, const char *lead);

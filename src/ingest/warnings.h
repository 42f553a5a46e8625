/* Passing a profile's warnings on to the user. */
#pragma once

#include "base/context.h"
#include "profile/profile.h"

/* Notes those from position `first` on, each after `lead`. Of very many, it only counts the rest.
 */
void note_warnings(struct context *context, const struct profile *profile, size_t first,
                   const char *lead);

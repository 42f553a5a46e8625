/* Files that profdb knows but does not read, and the command that converts each of them. */
#pragma once

#include "base/input.h"

/* Fails if the input is such a file. The error holds the command, ready for a shell. */
bool check_needs_no_conversion(struct input *input, const char *path, struct error *error);

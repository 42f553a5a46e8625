/*
 * Which lines of a source file make up the definition around a line, in any language that indents.
 *
 * A profile knows only the lines that ran, or that branched. The commit that made a function slower
 * may have changed any other line of it.
 */
#pragma once

#include "base/memory.h"
#include "base/text.h"

struct outline {
    VECTOR(struct text) lines; /* they point into the file's text */
};

struct extent {
    int64_t first, last; /* lines, from 1 */
};

struct outline outline_new(struct text content);
void outline_free(struct outline *outline);

/* The definition that holds the line, without the class or namespace around it. `declared` is where
 * the profile says that it starts, or 0. Both ends are 0 for a line that the file lacks. */
struct extent outline_definition_at(const struct outline *outline, int64_t line, int64_t declared);

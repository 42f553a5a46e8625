/* Binary profiles that their own tool turns into text: perf.data, and LLVM's. */
#pragma once

#include "base/input.h"
#include "base/tool.h"

/* Of more files, llvm-profdata would keep only some temporal traces. */
enum { MOST_CONVERTED_AT_ONCE = 100 };

struct conversion {
    const struct tool *tool;
    const char *options[7]; /* which come before the files */
    bool adds_files;        /* these come by the thousand, so the tool is given many at once */
};

/* NULL if the input needs none. */
const struct conversion *conversion_for(struct input *input);

/* Where a tool finds an input. */
struct original {
    char *path; /* in full, so that it cannot be taken for an option */
    struct handover copy;
    char head[16]; /* its version and kind: the tool would add up counters that differ in these */
};

/* Reads the input to its end. It is copied, unless `path`, which may be NULL, has the same bytes.
 */
bool original_open(struct original *original, struct input *input, const char *path,
                   struct error *error);
void original_free(struct original *original);

/* Starts the tool, whose text becomes the input. For `remarks`, see tool_open. */
bool conversion_open(const struct conversion *conversion, const char *const *paths, size_t count,
                     struct buffer *remarks, struct input *input);

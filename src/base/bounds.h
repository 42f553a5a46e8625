/* The most that profdb reads. docs/limits.md explains each figure. */
#pragma once

#include <stddef.h>

#define MEBIBYTE ((size_t)1 << 20)

enum {
    LIMIT_NAME_MIB = 1,       /* a function, file or thread name */
    LIMIT_LINE_MIB = 64,      /* a line of a format that is read as a stream, or a JSON string */
    LIMIT_DOCUMENT_MIB = 256, /* a file that is read whole; parsed JSON may take twice that */
    LIMIT_PREAMBLE_MIB = 64,  /* a program's own output in front of a report */
    LIMIT_NESTING = 64,       /* YAML collections, and Prolog terms */
    LIMIT_TREE_DEPTH = 10000,
    LIMIT_SOURCE_MIB = 2, /* a source file that is shown */
    LIMIT_METRICS = 256,
    LIMIT_SERIES_BYTES = 80,
    LIMIT_DECODERS = 4,     /* layers of compression and encoding */
    LIMIT_ARCHIVES = 8,     /* one inside another */
    LIMIT_MEMBERS = 200000, /* of an archive, with those of the archives in it */
};

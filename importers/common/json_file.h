/* For files that are one JSON value, which may be too large to hold. */
#pragma once

#include "importers/common/json_report.h"

/* The head of a file from the first line that opens JSON, which is empty if none does. */
struct text json_file_after_output(struct text head);
/* Whether that has this key, given in its quotes. */
bool json_file_has_key(struct text head, const char *quoted_key);

/* Reads the value. Lines of a program's own output may come before and after it. */
bool json_file_read(struct import *import, const struct json_stream *streams,
                    struct json_document *document);
/* Passes over blanks, and tells whether the input ends after them. */
bool json_file_ends(struct import *import);

/* A number of microseconds, perhaps in quotes, in nanoseconds. Fails, naming `what`, unless it is a
 * number so small that the sum or the difference of two cannot overflow. */
bool json_microseconds(struct import *import, const struct json *value, const char *what,
                       int64_t *nanoseconds);
/* Adds two such times, and fails unless the sum is one too. */
bool json_add_time(struct import *import, int64_t *time, int64_t amount);

/* Writing values and rows as JSON, one at a time: results can be larger than memory. */
#pragma once

#include "base/buffer.h"
#include "base/rows.h"

/* Always valid JSON, and safe inside an HTML script element or on a terminal. */
void json_add_string(struct buffer *buffer, struct text text);
/* A blob becomes a string of hex digits, and an infinity null. */
void json_add_value(struct buffer *buffer, struct value value);
/* An array of strings. */
void json_add_strings(struct buffer *buffer, const char *const *strings, size_t count);
/* One row as an object. */
void json_add_row(struct buffer *buffer, const struct rows *rows, size_t row);
/* All rows, as an array of those. */
void json_add_rows(struct buffer *buffer, const struct rows *rows);

/* A value as plain text: the shortest digits that keep a number, nothing for a null. */
void value_add_plain(struct buffer *buffer, struct value value);

/*
 * Writing JSON as a stream, since a result can be larger than memory.
 *
 * The writer has no state but the caller's buffer, whose last byte tells whether a comma is due. So
 * a value is taken back by cutting the buffer to its earlier size. What is written is always valid,
 * and safe inside an HTML script element or on a terminal. A `key` is NULL outside an object.
 */
#pragma once

#include "base/buffer.h"
#include "base/rows.h"

/* `bracket` is that of an object or of an array. */
void json_open(struct buffer *buffer, const char *key, char bracket);
void json_close(struct buffer *buffer, char bracket);
/* A blob becomes a string of hex digits, and an infinity null. */
void json_put(struct buffer *buffer, const char *key, struct value value);
void json_put_strings(struct buffer *buffer, const char *key, const char *const *strings,
                      size_t count);
/* One row as an object, and all rows, as an array of those. */
void json_put_row(struct buffer *buffer, const char *key, const struct rows *rows, size_t row);
void json_put_rows(struct buffer *buffer, const char *key, const struct rows *rows);
/* Puts the next value, or the closing bracket, on a line of its own. Between this and that value,
 * the buffer may be flushed. */
void json_break(struct buffer *buffer, int depth, bool before_value);

/* For a buffer that holds one array and nothing else, such as the ids that a query takes: adds an
 * element, and gives the array so far, which is valid until the next change. */
void json_push(struct buffer *array, struct value value);
struct value json_pushed(struct buffer *array);

/* The text of one value, with no comma before it. */
void json_add_string(struct buffer *buffer, struct text text);
void json_add_value(struct buffer *buffer, struct value value);

/* A value as plain text: the shortest digits that keep a number, nothing for a null. */
void value_add_plain(struct buffer *buffer, struct value value);

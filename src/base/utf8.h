/* Characters in UTF-8 text, and how to show bytes that are not characters. */
#pragma once

#include "base/buffer.h"

/* Takes one character and returns its code point, or takes one stray byte and returns -1. */
int32_t utf8_take(struct text *text);
void utf8_add(struct buffer *buffer, uint32_t code_point);
bool utf8_is_valid(struct text text);
size_t utf8_length(struct text text);

/* Adds the text with each stray byte written as \xNN. */
void utf8_add_valid(struct buffer *buffer, struct text text);
/* The same, also escaping what could steer a terminal. */
void utf8_add_printable(struct buffer *buffer, struct text text);
/* Controls, line separators, and bidirectional overrides and isolates. */
bool utf8_steers_terminal(int32_t c);
/* Columns on a terminal. */
size_t utf8_width(struct text text);

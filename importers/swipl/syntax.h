/* As much of Prolog's syntax as profile_data/1 needs, in the spelling of any of its printers. */
#pragma once

#include "base/buffer.h"

/* Each takes what it names, with the blanks before it, or fails and stops near the fault. */

bool prolog_take(struct text *text, const char *token);
/* A number too large for a count, as ports(false) prints some, is -1. */
bool prolog_take_count(struct text *text, int64_t *count);
bool prolog_take_number(struct text *text, double *number);
/* Takes any term, up to the comma or bracket that ends it. `too_deep` tells why it could not. */
bool prolog_skip_term(struct text *text, bool *too_deep);

/* Sets the buffer to "module:name/arity", or to a bare atom such as <recursive>. */
bool prolog_take_predicate(struct text *text, struct buffer *predicate);

/* Takes the rest of a \xF6\ or \u00F6 after its backslash, and adds the character. */
bool prolog_take_code_point(struct text *text, struct buffer *atom);

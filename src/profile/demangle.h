/* C++ and Rust symbols as their source spells them. */
#pragma once

#include "base/buffer.h"

bool is_mangled(struct text symbol);
/* Replaces what `name` held. A symbol that cannot be demangled is its own name. */
void demangle(struct text symbol, struct buffer *name);

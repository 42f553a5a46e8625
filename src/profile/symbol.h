/* The three names of a function: its symbol, what a person reads, and what lasts between builds. */
#pragma once

#include "base/buffer.h"
#include "profile/profile.h"

/* Without the (*N) by which BOLT marks a function that has N names. */
struct text symbol_without_aliases(struct text symbol);
/* As the linker knows it: also without the /N or /file/N of a local symbol. */
struct text symbol_for_linker(struct text symbol);

/* BOLT's symbols, (*N) aside: whether they are equal, and a hash that is equal if they are. */
bool symbol_same_function(struct text a, struct text b);
uint64_t symbol_function_key(struct text symbol);

/* For functions.stable_key. `module` may be NULL. */
int64_t stable_key_of(struct text stable_name, const char *module);

/* These replace what the buffers held. `stable_name` may be NULL. */
void function_names(const struct profile *profile, uint32_t function, struct buffer *name,
                    struct buffer *stable_name);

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

/* A frame as a sampler writes it: with a JIT's tier after it, or with the line that it is at. */
struct frame_text {
    struct text function;
    struct text
        file; /* empty if there is none. Make it the function's module as well as its file */
    uint32_t line;
    bool inlined;
};

/* Knows name_[j], "name (file:LINE)", "name - file:LINE" and "file:name:LINE". */
struct frame_text frame_text_parse(struct text text);

/* These replace what the buffers held. `stable_name` may be NULL. */
void symbol_names(struct text symbol, enum symbol_kind kind, struct buffer *name,
                  struct buffer *stable_name);
void function_names(const struct profile *profile, uint32_t function, struct buffer *name,
                    struct buffer *stable_name);

/* For functions.stable_key. `module` is NULL if there is none, or if it is a binary. */
int64_t stable_key_of(struct text name, struct text stable_name, const char *module);

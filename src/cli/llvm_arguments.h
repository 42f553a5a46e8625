/* LLVM's command-line syntax, rewritten as getopt's: @FILE, -print for --print, and -o=FILE. */
#pragma once

#include "base/context.h"
#include "base/options.h"

struct llvm_arguments {
    VECTOR(char *) words;
    struct arena arena;
};

/* Each @FILE becomes an input of the context. */
bool llvm_arguments_expand(struct llvm_arguments *expanded, const struct option_spec *options,
                           int count, char **arguments, struct context *context);
void llvm_arguments_free(struct llvm_arguments *expanded);

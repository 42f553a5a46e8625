/* LLVM's command-line syntax, rewritten as getopt's: @FILE, -print for --print, and -o=FILE. */
#pragma once

#include "base/options.h"

struct llvm_arguments {
    VECTOR(char *) words;
    struct arena arena;
};

bool llvm_arguments_expand(struct llvm_arguments *expanded, const struct option_spec *options,
                           int count, char **arguments, struct error *error);
void llvm_arguments_free(struct llvm_arguments *expanded);

/* An open binary, as the files of this folder see it. */
#pragma once

#include "base/buffer.h"
#include "binary/binary.h"

#include <elfutils/libdw.h>

struct elf_file {
    Elf *elf;               /* NULL if it is not open */
    struct buffer build_id; /* in hex, with a NUL after it */
};

struct symbol {
    struct symbol_key {
        uint64_t name, file; /* digests; `file` is 0 in the spelling that has none */
        uint64_t number;     /* from 1 for a local symbol, and 0 for a global one */
    } key;
    struct code_extent extent;
    uint64_t namesakes; /* in the one with number 1: how many there are so far */
};

struct named_code {
    const char *name;
    struct code_extent extent; /* from the start of the first segment */
};

struct binary {
    const char *path;
    struct elf_file file;                /* the one with the symbols and the debug information */
    TABLE(struct symbol) symbols;        /* read when the first is looked for */
    VECTOR(struct named_code) functions; /* by address, if it was opened for names */
};

void binary_list_functions(struct binary *binary, Elf_Scn *symbols);

/* NULL if there is none of that name. */
Elf_Scn *elf_file_section(const struct elf_file *file, const char *name);
/* By what follows .debug_ in its name. */
Elf_Scn *elf_file_debug_section(const struct elf_file *file, const char *ending);

#include "importers/llvm/llvm.h"

struct text llvm_take_line(struct text *head)
{
    struct text line = {"", 0};
    while (head->size && !line.size)
        line = llvm_line_content(text_take_until(head, "\n"));
    return line;
}

bool llvm_check_end(struct import *import)
{
    return !import->input->unterminated ||
           import_fail(import, "the file is cut short: its last line has no newline");
}

void llvm_add_flag(struct import *import, const char *flag)
{
    struct header *header = &import->profile->header;
    if (!header_has_flag(header, flag))
        header->flags = header->flags
                            ? arena_printf(&import->profile->arena, "%s %s", header->flags, flag)
                            : flag;
}

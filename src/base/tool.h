/* Running the tools that own a binary format, without a shell, and reading what they print. */
#pragma once

#include "base/stream.h"

struct tool {
    const char *name;     /* as it is looked for on PATH */
    const char *variable; /* of the environment, which may name another program */
};

extern const struct tool perf_tool, llvm_profdata_tool;

/* Like process_open, but `arguments` leave out the program. */
struct stream *tool_open(const struct tool *tool, const char *const *arguments,
                         struct buffer *remarks, struct error *error);

/* A temporary file without a name, which a tool can open by `path` until it is freed. */
struct handover {
    FILE *file;
    char path[48];
};

bool handover_open(struct handover *handover, struct error *error);
/* Fails unless all that was written has reached the file. */
bool handover_finish(struct handover *handover, struct error *error);
void handover_free(struct handover *handover);

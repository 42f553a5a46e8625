#include "base/tool.h"

#include "base/memory.h"
#include "base/process.h"

#include <errno.h>

const struct tool perf_tool = {"perf", "PROFDB_PERF"},
                  llvm_profdata_tool = {"llvm-profdata", "PROFDB_LLVM_PROFDATA"};

bool handover_open(struct handover *handover, struct error *error)
{
    if (!(handover->file = tmpfile()))
        return fail(error, "cannot make a temporary file: %s", strerror(errno));
    snprintf(handover->path, sizeof handover->path, "/proc/self/fd/%d", fileno(handover->file));
    return true;
}

bool handover_finish(struct handover *handover, struct error *error)
{
    return (fflush(handover->file) == 0 && !ferror(handover->file)) ||
           fail(error, "cannot write a temporary file: %s", strerror(errno));
}

void handover_free(struct handover *handover)
{
    if (handover->file)
        fclose(handover->file);
    handover->file = NULL;
}

struct stream *tool_open(const struct tool *tool, const char *const *arguments,
                         struct buffer *remarks, struct error *error)
{
    const char *chosen = getenv(tool->variable);
    VECTOR(const char *) all = {0};
    vector_push(&all, chosen && *chosen ? chosen : tool->name);
    do
        vector_push(&all, *arguments);
    while (*arguments++);
    struct stream *output = process_open(all.items, remarks, error);
    free(all.items);
    if (!output)
        fail_more(error, ". Install %s, or name it in $%s", tool->name, tool->variable);
    return output;
}

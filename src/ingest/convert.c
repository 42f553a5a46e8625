#include "ingest/convert.h"

#include "base/files.h"

#include <sys/param.h>

enum { MARK_SIZE = 8, HEAD_SIZE = 16 };

/* One thread keeps llvm-profdata's result from depending on timing. */
static const struct conversion perf_data = {&perf_tool, {"script", "-i"}},
                               llvm_raw = {&llvm_profdata_tool,
                                           {"merge", "--text", "-j=1", "-o", "-"},
                                           true},
                               llvm_indexed = {&llvm_profdata_tool, {"merge", "--text", "-o", "-"}},
                               llvm_samples = {&llvm_profdata_tool,
                                               {"merge", "--sample", "--text", "-o", "-"}};

static const struct {
    size_t offset;
    const char *mark;
    const struct conversion *conversion;
} marks[] = {
    {0, "PERFILE2", &perf_data},          {0, "2ELIFREP", &perf_data},
    {0, "\201rforpl\377", &llvm_raw},     {0, "\201Rforpl\377", &llvm_raw},
    {0, "\377lprofr\201", &llvm_raw},     {0, "\377lprofR\201", &llvm_raw},
    {0, "\377lprofi\201", &llvm_indexed}, {2, "\320\261\364\311\224\250S", &llvm_samples},
};

const struct conversion *conversion_for(struct input *input)
{
    struct text head = input_peek(input, HEAD_SIZE);
    for (size_t i = 0; head.size >= MARK_SIZE && i < COUNT_OF(marks); i++)
        if (text_starts(text_after(head, marks[i].offset), marks[i].mark))
            return marks[i].conversion;
    return NULL;
}

bool original_open(struct original *original, struct input *input, const char *path,
                   struct error *error)
{
    struct text head = input_peek(input, sizeof original->head);
    memcpy(original->head, head.data, MIN(head.size, sizeof original->head));
    if (path && !input->decoded && !same_string(path, "-") && is_regular_file(path) &&
        (original->path = realpath(path, NULL))) {
        input_drain(input);
        return !input->failed;
    }
    if (!handover_open(&original->copy, error))
        return false;
    original->path = memory_check(strdup(original->copy.path));
    FILE *copy = original->copy.file;
    for (struct text bytes; !ferror(copy) && (bytes = input_peek(input, 1)).size;) {
        fwrite(bytes.data, 1, bytes.size, copy);
        input_skip(input, bytes.size);
    }
    return !input->failed && handover_finish(&original->copy, error);
}

void original_free(struct original *original)
{
    free(original->path);
    handover_free(&original->copy);
}

bool conversion_open(const struct conversion *conversion, const char *const *paths, size_t count,
                     struct buffer *remarks, struct input *input)
{
    AUTO_FREE const char **arguments =
        allocate(COUNT_OF(conversion->options) + count, sizeof *arguments);
    size_t size = 0;
    for (; conversion->options[size]; size++)
        arguments[size] = conversion->options[size];
    memcpy(arguments + size, paths, count * sizeof *paths);
    *input = (struct input){0};
    input->stream = tool_open(conversion->tool, arguments, remarks, &input->error);
    input->failed = !input->stream;
    return !input->failed;
}

/* What the readers of LLVM's two text formats share. Both list records: see profile/pgo_record.h.
 */
#pragma once

#include "importers/common/record.h"
#include "profile/pgo.h"

static inline bool llvm_skip(struct text *text, char c)
{
    bool matches = text->size && text->data[0] == c;
    *text = text_after(*text, matches);
    return matches;
}

/* Without the blanks after it. Empty for a comment. */
static inline struct text llvm_line_content(struct text line)
{
    while (line.size && is_blank(line.data[line.size - 1]))
        line.size--;
    size_t indent = 0;
    while (indent < line.size && line.data[indent] == ' ')
        indent++;
    line.size = line.size && line.data[indent] == '#' ? 0 : line.size;
    return line;
}

/* Like input_line, but without a call while the line is in the buffer. Most lines are a few bytes.
 */
ALWAYS_INLINE bool llvm_read_line(struct input *input, struct text *line)
{
    size_t size = input->buffer.size - input->position;
    const char *start = size ? input->buffer.data + input->position : NULL;
    const char *newline = start ? memchr(start, '\n', size) : NULL;
    if (!newline)
        return input_line(input, line);
    *line = text_between(start, newline);
    input_skip_line(input, line->size + 1);
    return true;
}

/* The next line that is neither blank nor a comment. */
ALWAYS_INLINE bool llvm_next_line(struct input *input, struct text *line)
{
    while (llvm_read_line(input, line))
        if ((*line = llvm_line_content(*line)).size)
            return true;
    return false;
}

/* The same for sniffing. Empty at the end. */
struct text llvm_take_line(struct text *head);

/* Fails if the last line has no end: a number that is cut short is still a number. */
bool llvm_check_end(struct import *import);

/* Gives the id by which its children refer to it. */
static inline uint32_t llvm_add(struct import *import, struct pgo_key key, int64_t count)
{
    struct pgo *pgo = &import->profile->pgo;
    vector_push(&pgo->loose, (struct pgo_record){key, count});
    return (uint32_t)pgo->loose.count;
}

static inline struct pgo_record *llvm_record(struct import *import, uint32_t id)
{
    return &import->profile->pgo.loose.items[id - 1];
}

void llvm_add_flag(struct import *import, const char *flag);

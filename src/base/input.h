/*
 * Buffered reading of a file's decoded bytes: by line, by block, or whole.
 *
 * Text that these functions give out is valid until the next call. A failure sticks: reading then
 * behaves as if the input had ended, and `failed` tells the two apart.
 */
#pragma once

#include "base/stream.h"

struct input {
    struct stream *stream; /* NULL once all its bytes are in the buffer */
    struct buffer buffer;
    size_t position;   /* of the first unread byte in the buffer */
    int64_t line;      /* the number of the line last read */
    bool unterminated; /* that line had no newline */
    bool decoded;      /* the file is compressed, or UTF-16 */
    bool failed;
    struct error error;
};

/* Undoes compression and UTF-16, and skips a byte-order mark. */
bool input_open(struct input *input, const char *path, struct receipt *receipt);
/* The same for a stream, which the input then owns. */
bool input_open_stream(struct input *input, struct stream *stream, struct receipt *receipt);
void input_free(struct input *input);

/* The unread bytes: at least `size` of them, unless the input ends first. */
struct text input_peek(struct input *input, size_t size);

static inline void input_skip(struct input *input, size_t size)
{
    input->position += size;
}

/* The next line, without its LF. */
bool input_line(struct input *input, struct text *line);

/* Puts back the line just read. */
static inline void input_unread_line(struct input *input, struct text line)
{
    input->position = (size_t)(line.data - input->buffer.data);
    input->line--;
}

/* Passes over a line whose size, with its LF, is known. */
static inline void input_skip_line(struct input *input, size_t size)
{
    input_skip(input, size);
    input->line++;
}

/* All that is left, with a NUL after it. */
bool input_whole(struct input *input, struct text *whole);

/* Reads to the end, so that the receipt is complete and damage further on is noticed. */
void input_drain(struct input *input);

/* Moves whole lines, about `size` bytes of them, into `piece`, whose buffer is reused. */
void input_split(struct input *input, size_t size, struct input *piece);

static inline bool input_at_end(const struct input *input)
{
    return !input->stream && input->position == input->buffer.size;
}

/* Records that the line after the last one read is too long. Returns false. */
bool input_fail_long_line(struct input *input);

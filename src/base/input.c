#include "base/input.h"

#include "base/bounds.h"

enum { READ_SIZE = 64 * 1024, MARK_SIZE = 4 };

static struct text unread(const struct input *input)
{
    return text_after(buffer_text(&input->buffer), input->position);
}

static void close_stream(struct input *input)
{
    if (input->stream)
        input->stream->close(input->stream);
    input->stream = NULL;
}

static bool give_up(struct input *input)
{
    close_stream(input);
    input->failed = true;
    input->position = input->buffer.size;
    return false;
}

/* Adds to `buffer` until it holds `size` bytes or the stream ends. */
static void read_into(struct input *input, struct buffer *buffer, size_t size)
{
    while (input->stream && buffer->size < size) {
        size_t room = size - buffer->size < READ_SIZE ? READ_SIZE : size - buffer->size;
        ssize_t result =
            input->stream->read(input->stream, buffer_reserve(buffer, room), room, &input->error);
        if (result > 0)
            buffer->size += (size_t)result;
        else if (result == 0)
            close_stream(input);
        else
            give_up(input);
    }
}

struct text input_peek(struct input *input, size_t size)
{
    struct text rest = unread(input);
    if (rest.size >= size || !input->stream)
        return rest;
    if (input->position)
        memmove(input->buffer.data, rest.data, rest.size);
    input->buffer.size = rest.size;
    input->position = 0;
    read_into(input, &input->buffer, size);
    return unread(input);
}

bool input_open_stream(struct input *input, struct stream *stream, struct receipt *receipt)
{
    *input = (struct input){stream};
    for (int layers = 0;; layers++) {
        struct text head = input_peek(input, MARK_SIZE);
        struct stream *decoder = input->stream ? stream_open_decoder(input->stream, head) : NULL;
        if (!decoder)
            break;
        input->stream = stream_open_digest(decoder, receipt, &receipt->decoded);
        input->buffer.size = 0;
        input->decoded = true;
        if (layers == LIMIT_DECODERS) {
            fail(&input->error, "compressed more than the limit of %d times", LIMIT_DECODERS);
            return give_up(input);
        }
    }
    if (text_starts(unread(input), "\uFEFF"))
        input_skip(input, strlen("\uFEFF"));
    return !input->failed;
}

bool input_open(struct input *input, const char *path, struct receipt *receipt)
{
    *input = (struct input){0};
    struct stream *file = stream_open_file(path, receipt, &input->error);
    return file ? input_open_stream(input, file, receipt) : give_up(input);
}

void input_free(struct input *input)
{
    close_stream(input);
    buffer_free(&input->buffer);
}

bool input_fail_long_line(struct input *input)
{
    fail(&input->error, "longer than the limit of %d MiB for a line", LIMIT_LINE_MIB);
    input->error.line = input->line + 1;
    return give_up(input);
}

/* Reads on until the unread bytes hold a newline, and returns it; NULL if they never do. */
static const char *find_newline(struct input *input)
{
    struct text rest = unread(input);
    for (size_t searched = 0;;) {
        const char *newline = memchr(rest.data + searched, '\n', rest.size - searched);
        searched = newline ? (size_t)(newline - rest.data) : rest.size;
        if (searched > LIMIT_LINE_MIB * MEBIBYTE)
            input_fail_long_line(input);
        else if (newline || !input->stream)
            return newline;
        rest = input_peek(input, searched + 1);
        if (input->failed)
            return NULL;
    }
}

bool input_line(struct input *input, struct text *line)
{
    const char *newline = find_newline(input);
    struct text rest = unread(input);
    if (!rest.size)
        return false;
    *line = newline ? text_between(rest.data, newline) : rest;
    input->unterminated = !newline;
    input->line++;
    input_skip(input, line->size + (newline != NULL));
    return true;
}

bool input_whole(struct input *input, struct text *whole)
{
    while (input->stream && unread(input).size <= LIMIT_DOCUMENT_MIB * MEBIBYTE)
        input_peek(input, unread(input).size + MEBIBYTE);
    if (unread(input).size > LIMIT_DOCUMENT_MIB * MEBIBYTE) {
        fail(&input->error, "larger than the limit of %d MiB for this format", LIMIT_DOCUMENT_MIB);
        return give_up(input);
    }
    buffer_string(&input->buffer);
    *whole = unread(input);
    input_skip(input, whole->size);
    return !input->failed;
}

void input_drain(struct input *input)
{
    while (!input_at_end(input))
        input_skip(input, input_peek(input, 1).size);
}

void input_split(struct input *input, size_t size, struct input *piece)
{
    struct buffer *lines = &piece->buffer;
    lines->size = piece->position = 0;
    piece->line = 0;
    piece->failed = false;
    buffer_add_text(lines, unread(input));
    input->buffer.size = input->position = 0;
    read_into(input, lines, size);

    /* A line that is too long is passed on, for the reader of the piece to report. */
    const char *newline = NULL;
    while (input->stream && !(newline = memrchr(lines->data, '\n', lines->size)) &&
           lines->size <= LIMIT_LINE_MIB * MEBIBYTE)
        read_into(input, lines, lines->size * 2);
    if (input->stream && newline) {
        buffer_add_text(&input->buffer, text_between(newline + 1, lines->data + lines->size));
        lines->size -= input->buffer.size;
    }
}

/* Bytes that grow at the end. A buffer owns them. */
#pragma once

#include "base/error.h"
#include "base/text.h"

#include <stdio.h>

struct buffer {
    char *data;
    size_t size, capacity;
};

void buffer_grow(struct buffer *buffer, size_t room);

/* Makes room for `room` more bytes and a NUL, and returns where they go. */
static inline char *buffer_reserve(struct buffer *buffer, size_t room)
{
    if (buffer->capacity - buffer->size <= room)
        buffer_grow(buffer, room);
    return buffer->data + buffer->size;
}

static inline void buffer_add_text(struct buffer *buffer, struct text text)
{
    memcpy(buffer_reserve(buffer, text.size), text.data, text.size);
    buffer->size += text.size;
}

static inline void buffer_add(struct buffer *buffer, const char *string)
{
    buffer_add_text(buffer, text_of(string));
}

static inline void buffer_add_byte(struct buffer *buffer, char byte)
{
    *buffer_reserve(buffer, 1) = byte;
    buffer->size++;
}

static inline struct text buffer_text(const struct buffer *buffer)
{
    return (struct text){buffer->data ? buffer->data : "", buffer->size};
}

/* What printf's %u, %x and %X would add, several times as fast. */
void buffer_add_decimal(struct buffer *buffer, uint64_t number);
void buffer_add_hex(struct buffer *buffer, uint64_t number);
void buffer_add_upper_hex(struct buffer *buffer, uint64_t number);

PRINTF_LIKE(2, 3) void buffer_printf(struct buffer *buffer, const char *format, ...);
/* "FILE: line N: ", or as much of that as is known. "-" is standard input. */
void buffer_add_location(struct buffer *buffer, const char *path, int64_t line);
/* The bytes with a NUL after them, valid until the next change. */
const char *buffer_string(struct buffer *buffer);
/* Writes the bytes and empties the buffer. The stream remembers a failure. */
void buffer_flush(struct buffer *buffer, FILE *stream);
/* The same, once there are enough bytes to be worth a system call. */
void buffer_flush_if_full(struct buffer *buffer, FILE *stream);
void buffer_free(struct buffer *buffer);

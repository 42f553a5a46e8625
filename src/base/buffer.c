#include "base/buffer.h"

#include "base/memory.h"

enum { FLUSH_SIZE = 256 * 1024, MOST_DIGITS = 20 };

void buffer_grow(struct buffer *buffer, size_t room)
{
    size_t needed = buffer->size + room + 1;
    buffer->capacity = needed > buffer->capacity * 2 ? needed + 63 : buffer->capacity * 2;
    buffer->data = reallocate(buffer->data, buffer->capacity, 1);
}

static inline void add_number(struct buffer *buffer, uint64_t number, unsigned base,
                              const char *digits)
{
    size_t size = 1;
    for (uint64_t rest = number; rest >= base; rest /= base)
        size++;
    char *start = buffer_reserve(buffer, MOST_DIGITS);
    for (char *digit = start + size; digit > start; number /= base)
        *--digit = digits[number % base];
    buffer->size += size;
}

void buffer_add_decimal(struct buffer *buffer, uint64_t number)
{
    add_number(buffer, number, 10, DIGITS);
}

void buffer_add_hex(struct buffer *buffer, uint64_t number)
{
    add_number(buffer, number, 16, HEX_DIGITS);
}

void buffer_add_upper_hex(struct buffer *buffer, uint64_t number)
{
    add_number(buffer, number, 16, "0123456789ABCDEF");
}

void buffer_printf(struct buffer *buffer, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    AUTO_FREE char *formatted = allocate_formatted(format, arguments);
    va_end(arguments);
    buffer_add(buffer, formatted);
}

void buffer_add_location(struct buffer *buffer, const char *path, int64_t line)
{
    if (path && *path)
        buffer_printf(buffer, "%s: ", strcmp(path, "-") ? path : "standard input");
    if (line)
        buffer_printf(buffer, "line %lld: ", (long long)line);
}

const char *buffer_string(struct buffer *buffer)
{
    *buffer_reserve(buffer, 0) = '\0';
    return buffer->data;
}

void buffer_flush(struct buffer *buffer, FILE *stream)
{
    if (buffer->size)
        fwrite(buffer->data, 1, buffer->size, stream);
    buffer->size = 0;
}

void buffer_flush_if_full(struct buffer *buffer, FILE *stream)
{
    if (buffer->size >= FLUSH_SIZE)
        buffer_flush(buffer, stream);
}

void buffer_free(struct buffer *buffer)
{
    free(buffer->data);
    *buffer = (struct buffer){0};
}

/* The bytes of a file, and the copy that its receipt may want. */
#include "base/compress.h"
#include "base/memory.h"
#include "base/stream.h"

#include <errno.h>
#include <fcntl.h>
#include <unistd.h>
#include <zstd.h>

struct copying {
    struct stream stream;
    struct stream *source;
    struct receipt *receipt;
    ZSTD_CCtx *compressor;
};

static ssize_t read_copying(struct stream *stream, char *into, size_t room, struct error *error)
{
    struct copying *self = (struct copying *)stream;
    struct buffer *copy = &self->receipt->copy;
    ssize_t size = self->source->read(self->source, into, room, error);
    if (size < 0 || !self->receipt->wants_copy)
        return size;
    if (!compress_piece(self->compressor, (struct text){into, (size_t)size}, !size, copy, error))
        return -1;
    if (!size) /* many copies may wait in memory to be stored */
        copy->data = reallocate(copy->data, copy->capacity = copy->size + 1, 1);
    return size;
}

static void close_copying(struct stream *stream)
{
    struct copying *self = (struct copying *)stream;
    self->source->close(self->source);
    ZSTD_freeCCtx(self->compressor);
    free(self);
}

struct stream *stream_open_receipt(struct stream *source, struct receipt *receipt)
{
    if (receipt->wants_copy) {
        struct copying *self = allocate(1, sizeof *self);
        *self = (struct copying){
            {read_copying, close_copying}, source, receipt, memory_check(ZSTD_createCCtx())};
        source = &self->stream;
    }
    return stream_open_digest(source, receipt, &receipt->on_disk);
}

struct file_stream {
    struct stream stream;
    int descriptor;
    atomic_size_t *progress;
};

static ssize_t read_file(struct stream *stream, char *into, size_t room, struct error *error)
{
    struct file_stream *file = (struct file_stream *)stream;
    ssize_t size = TEMP_FAILURE_RETRY(read(file->descriptor, into, room));
    if (size < 0)
        fail(error, "%s", strerror(errno));
    else if (file->progress)
        *file->progress += (size_t)size;
    return size;
}

static void close_file(struct stream *stream)
{
    close(((struct file_stream *)stream)->descriptor);
    free(stream);
}

struct stream *stream_open_file(const char *path, struct receipt *receipt, struct error *error)
{
    int descriptor = strcmp(path, "-") ? open(path, O_RDONLY | O_CLOEXEC) : dup(STDIN_FILENO);
    if (descriptor < 0) {
        fail_errno(error, path);
        return NULL;
    }
    struct file_stream *file = allocate(1, sizeof *file);
    *file = (struct file_stream){{read_file, close_file}, descriptor, receipt->progress};
    return stream_open_receipt(&file->stream, receipt);
}

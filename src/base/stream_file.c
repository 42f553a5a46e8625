#include "base/compress.h"
#include "base/memory.h"
#include "base/stream.h"

#include <errno.h>
#include <fcntl.h>
#include <unistd.h>
#include <zstd.h>

struct file_stream {
    struct stream stream;
    int descriptor;
    struct receipt *receipt;
    ZSTD_CCtx *compressor;
};

static bool note_copy(struct file_stream *file, const char *bytes, size_t size, struct error *error)
{
    struct buffer *copy = &file->receipt->copy;
    if (!compress_piece(file->compressor, (struct text){bytes, size}, !size, copy, error))
        return false;
    if (!size) /* many copies may wait in memory to be stored */
        copy->data = reallocate(copy->data, copy->capacity = copy->size + 1, 1);
    return true;
}

static ssize_t read_file(struct stream *stream, char *into, size_t room, struct error *error)
{
    struct file_stream *file = (struct file_stream *)stream;
    ssize_t result = TEMP_FAILURE_RETRY(read(file->descriptor, into, room));
    if (result < 0) {
        fail(error, "%s", strerror(errno));
        return -1;
    }
    size_t size = (size_t)result;
    if (file->receipt->progress)
        *file->receipt->progress += size;
    return !file->compressor || note_copy(file, into, size, error) ? result : -1;
}

static void close_file(struct stream *stream)
{
    struct file_stream *file = (struct file_stream *)stream;
    close(file->descriptor);
    ZSTD_freeCCtx(file->compressor);
    free(file);
}

struct stream *stream_open_file(const char *path, struct receipt *receipt, struct error *error)
{
    int descriptor = strcmp(path, "-") ? open(path, O_RDONLY | O_CLOEXEC) : dup(STDIN_FILENO);
    if (descriptor < 0) {
        fail_errno(error, path);
        return NULL;
    }
    struct file_stream *file = allocate(1, sizeof *file);
    *file = (struct file_stream){{read_file, close_file}, descriptor, receipt, NULL};
    if (receipt->wants_copy)
        file->compressor = memory_check(ZSTD_createCCtx());
    return stream_open_digest(&file->stream, receipt, &receipt->on_disk);
}

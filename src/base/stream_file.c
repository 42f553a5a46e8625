#include "base/compress.h"
#include "base/hash.h"
#include "base/memory.h"
#include "base/stream.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <unistd.h>
#include <zstd.h>

struct file_stream {
    struct stream stream;
    int descriptor;
    struct receipt *receipt;
    XXH3_state_t *digest;
    ZSTD_CCtx *compressor;
};

static void note_digest(struct file_stream *file, const char *bytes, size_t size)
{
    XXH3_128bits_update(file->digest, bytes, size);
    if (size)
        return;
    XXH128_hash_t hash = XXH3_128bits_digest(file->digest);
    snprintf(file->receipt->digest, sizeof file->receipt->digest, "%016" PRIx64 "%016" PRIx64,
             hash.high64, hash.low64);
}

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
    file->receipt->size += result;
    if (file->receipt->progress)
        *file->receipt->progress += size;
    if (file->digest)
        note_digest(file, into, size);
    return !file->compressor || note_copy(file, into, size, error) ? result : -1;
}

static void close_file(struct stream *stream)
{
    struct file_stream *file = (struct file_stream *)stream;
    close(file->descriptor);
    XXH3_freeState(file->digest);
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
    *file = (struct file_stream){{read_file, close_file}, descriptor, receipt, NULL, NULL};
    if (receipt->wants_digest) {
        file->digest = memory_check(XXH3_createState());
        XXH3_128bits_reset(file->digest);
    }
    if (receipt->wants_copy)
        file->compressor = memory_check(ZSTD_createCCtx());
    return &file->stream;
}

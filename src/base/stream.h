/* Sources of bytes: a file or pipe, and the decoders that can be stacked on one. */
#pragma once

#include "base/buffer.h"

#include <stdatomic.h>
#include <sys/types.h>

struct stream {
    /* The number of bytes read, 0 at the end, or -1 after filling in the error. */
    ssize_t (*read)(struct stream *stream, char *into, size_t size, struct error *error);
    /* Frees this stream and those under it. */
    void (*close)(struct stream *stream);
};

/* What a file stream notes about the bytes as they are on disk. Complete once all are read. */
struct receipt {
    bool wants_digest, wants_copy;
    atomic_size_t *progress; /* if set, counts the bytes of all files as they are read */

    int64_t size;
    char digest[33];    /* XXH3-128 in hex */
    struct buffer copy; /* compressed with zstd; whoever asked for it frees it */
};

/* "-" is standard input. The receipt must outlive the stream. */
struct stream *stream_open_file(const char *path, struct receipt *receipt, struct error *error);

/*
 * If `head`, the bytes already read from `source`, starts with the mark of a compression or of
 * UTF-16, returns a stream that decodes them and the rest, and that owns `source`. Else NULL.
 */
struct stream *stream_open_decoder(struct stream *source, struct text head);

/* Sources of bytes: a file or pipe, and the decoders that can be stacked on one. */
#pragma once

#include "base/buffer.h"

#include <stdatomic.h>
#include <string.h>
#include <sys/types.h>

struct stream {
    /* The number of bytes read, 0 at the end, or -1 after filling in the error. */
    ssize_t (*read)(struct stream *stream, char *into, size_t size, struct error *error);
    /* Frees this stream and those under it. */
    void (*close)(struct stream *stream);
};

/* What a sequence of bytes is known by. */
struct fingerprint {
    int64_t size;
    char digest[33]; /* XXH3-128 in hex; empty if it is not known */
};

struct fingerprint fingerprint_of(struct text bytes);

static inline bool same_fingerprint(const struct fingerprint *a, const struct fingerprint *b)
{
    return a->digest[0] && !strcmp(a->digest, b->digest);
}

/* What streams note about the bytes of one file. Complete once all are read. */
struct receipt {
    bool wants_digest, wants_copy;
    atomic_size_t *progress; /* if set, counts the bytes of all files as they are read */
    const struct fingerprint *beginnings; /* optional: what the file may start with */
    size_t beginning_count;

    struct fingerprint on_disk, decoded; /* the same, if there was nothing to decode */
    bool continues;                      /* it starts with one of the beginnings, and has more */
    struct buffer copy; /* the bytes on disk, compressed with zstd; whoever asked frees it */
};

/* "-" is standard input. The receipt must outlive the stream. */
struct stream *stream_open_file(const char *path, struct receipt *receipt, struct error *error);
/* Has the receipt note the bytes of `source` as those of a file. The result owns `source`. */
struct stream *stream_open_receipt(struct stream *source, struct receipt *receipt);

/*
 * If the receipt wants digests, returns a stream that owns `source`, and notes its bytes in
 * `result`, a part of the receipt. Else `source`. Of several on one file, the outermost ends last
 * and so gives `decoded`.
 */
struct stream *stream_open_digest(struct stream *source, struct receipt *receipt,
                                  struct fingerprint *result);

/*
 * If `head`, the bytes already read from `source`, starts with the mark of a compression or of
 * UTF-16, returns a stream that decodes them and the rest, and that owns `source`. Else NULL.
 */
struct stream *stream_open_decoder(struct stream *source, struct text head);

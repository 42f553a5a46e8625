/* A stream that passes bytes on, and takes their fingerprint. */
#include "base/hash.h"
#include "base/memory.h"
#include "base/stream.h"

#include <inttypes.h>

struct digesting {
    struct stream stream;
    struct stream *source;
    struct receipt *receipt;
    struct fingerprint *result;
    XXH3_state_t *state;
    int64_t size;
};

static struct fingerprint in_hex(int64_t size, XXH128_hash_t hash)
{
    struct fingerprint fingerprint = {size};
    snprintf(fingerprint.digest, sizeof fingerprint.digest, "%016" PRIx64 "%016" PRIx64,
             hash.high64, hash.low64);
    return fingerprint;
}

struct fingerprint fingerprint_of(struct text bytes)
{
    return in_hex((int64_t)bytes.size, XXH3_128bits(bytes.data, bytes.size));
}

static struct fingerprint fingerprint_so_far(const struct digesting *self)
{
    return in_hex(self->size, XXH3_128bits_digest(self->state));
}

/* Checks the beginnings that end here, and returns how many of `size` bytes come before the next
 * one ends. */
static int64_t check_beginnings(struct digesting *self, int64_t size)
{
    struct receipt *receipt = self->receipt;
    for (size_t i = 0; i < receipt->beginning_count; i++) {
        int64_t distance = receipt->beginnings[i].size - self->size;
        if (distance > 0 && distance < size)
            size = distance;
        if (!distance && self->size) {
            struct fingerprint here = fingerprint_so_far(self);
            receipt->continues |= same_fingerprint(&here, &receipt->beginnings[i]);
        }
    }
    return size;
}

static ssize_t read_digesting(struct stream *stream, char *into, size_t room, struct error *error)
{
    struct digesting *self = (struct digesting *)stream;
    ssize_t size = self->source->read(self->source, into, room, error);
    for (int64_t done = 0, step; done < size; done += step) {
        step = check_beginnings(self, size - done);
        XXH3_128bits_update(self->state, into + done, (size_t)step);
        self->size += step;
    }
    if (!size)
        self->receipt->decoded = *self->result = fingerprint_so_far(self);
    return size;
}

static void close_digesting(struct stream *stream)
{
    struct digesting *self = (struct digesting *)stream;
    self->source->close(self->source);
    XXH3_freeState(self->state);
    free(self);
}

struct stream *stream_open_digest(struct stream *source, struct receipt *receipt,
                                  struct fingerprint *result)
{
    if (!receipt->wants_digest)
        return source;
    struct digesting *self = allocate(1, sizeof *self);
    *self = (struct digesting){{read_digesting, close_digesting},
                               source,
                               receipt,
                               result,
                               memory_check(XXH3_createState())};
    XXH3_128bits_reset(self->state);
    return &self->stream;
}

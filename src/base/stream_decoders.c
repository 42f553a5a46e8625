/* The table of decoders, and the one loop that drives them all. */
#include "base/memory.h"
#include "base/unpack.h"

#include <errno.h>
#include <iconv.h>
#define ZLIB_CONST
#include <zlib.h>
#include <zstd.h>

enum { READ_SIZE = 128 * 1024, GZIP_WINDOW_BITS = 16 + MAX_WBITS };

/* One call of a decoder. It moves past what it read and wrote. */
struct step {
    struct text in;
    char *out;
    size_t room;
    bool may_end; /* whether the data would be whole if the input ended here */
};

struct decoder {
    const char *name, *mark;
    void *(*open)(void);
    /* Returns NULL, or what is wrong with the data. */
    const char *(*decode)(void *state, struct step *step);
    void (*close)(void *state);
    unsigned char free_bits; /* of the mark's first byte, which may have any value */
};

static void *zstd_open(void)
{
    ZSTD_DCtx *context = memory_check(ZSTD_createDCtx());
    /* Archives are often made with --long, whose window can be larger than is allowed by
     * default. */
    ZSTD_DCtx_setParameter(context, ZSTD_d_windowLogMax,
                           ZSTD_dParam_getBounds(ZSTD_d_windowLogMax).upperBound);
    return context;
}

static const char *zstd_decode(void *state, struct step *step)
{
    ZSTD_inBuffer in = {step->in.data, step->in.size, 0};
    ZSTD_outBuffer out = {step->out, step->room, 0};
    size_t status = ZSTD_decompressStream(state, &out, &in);
    if (in.pos || out.pos)
        *step = (struct step){text_after(step->in, in.pos), step->out + out.pos,
                              step->room - out.pos, status == 0};
    return ZSTD_isError(status) ? ZSTD_getErrorName(status) : NULL;
}

static void zstd_close(void *state)
{
    ZSTD_freeDCtx(state);
}

static void *gzip_open(void)
{
    z_stream *zip = allocate(1, sizeof *zip);
    memory_check(inflateInit2(zip, GZIP_WINDOW_BITS) == Z_OK ? zip : NULL);
    return zip;
}

static const char *gzip_decode(void *state, struct step *step)
{
    z_stream *zip = state;
    /* A copy made in fixed blocks has zeros after its last member. */
    while (step->may_end && step->in.size && !step->in.data[0])
        step->in = text_after(step->in, 1);
    zip->next_in = (const Bytef *)step->in.data;
    zip->avail_in = (uInt)step->in.size;
    zip->next_out = (Bytef *)step->out;
    zip->avail_out = (uInt)step->room;
    int status = inflate(zip, Z_NO_FLUSH);
    if (status == Z_BUF_ERROR)
        return NULL;
    if (status != Z_OK && status != Z_STREAM_END)
        return zip->msg ? zip->msg : zError(status);
    *step = (struct step){{(const char *)zip->next_in, zip->avail_in},
                          (char *)zip->next_out,
                          zip->avail_out,
                          status == Z_STREAM_END};
    if (status == Z_STREAM_END)
        inflateReset(zip); /* another member may follow */
    return NULL;
}

static void gzip_close(void *state)
{
    inflateEnd(state);
    free(state);
}

static void *utf16_open(void)
{
    iconv_t converter = iconv_open("UTF-8", "UTF-16");
    return memory_check((intptr_t)converter == -1 ? NULL : converter);
}

static const char *utf16_decode(void *state, struct step *step)
{
    size_t status = iconv(state, (char **)&step->in.data, &step->in.size, &step->out, &step->room);
    step->may_end = !step->in.size;
    return status == (size_t)-1 && errno == EILSEQ ? "invalid character" : NULL;
}

static void utf16_close(void *state)
{
    iconv_close(state);
}

static const struct decoder decoders[] = {
    {"zstd", "\x28\xB5\x2F\xFD", zstd_open, zstd_decode, zstd_close},
    {"zstd", "\x50\x2A\x4D\x18", zstd_open, zstd_decode, zstd_close, 0x0F}, /* a skippable frame */
    {"gzip", "\x1F\x8B", gzip_open, gzip_decode, gzip_close},
    {"UTF-16", "\xFF\xFE", utf16_open, utf16_decode, utf16_close},
    {"UTF-16", "\xFE\xFF", utf16_open, utf16_decode, utf16_close},
};

struct decoding {
    struct stream stream;
    struct stream *source;
    const struct decoder *decoder;
    void *state;
    struct buffer read; /* from the source */
    struct step step;   /* whose input is the end of `read` */
};

static ssize_t read_source(struct decoding *decoding, struct error *error)
{
    struct buffer *read = &decoding->read;
    memmove(read->data, decoding->step.in.data, decoding->step.in.size);
    read->size = decoding->step.in.size;
    ssize_t size =
        decoding->source->read(decoding->source, buffer_reserve(read, READ_SIZE), READ_SIZE, error);
    read->size += size > 0 ? (size_t)size : 0;
    decoding->step.in = buffer_text(read);
    return size;
}

static ssize_t read_decoded(struct stream *stream, char *into, size_t size, struct error *error)
{
    struct decoding *decoding = (struct decoding *)stream;
    struct step *step = &decoding->step;
    const char *problem;
    step->out = into;
    step->room = size;
    for (;;) {
        size_t unread = step->in.size;
        if ((problem = decoding->decoder->decode(decoding->state, step)))
            break;
        if (step->out > into)
            return step->out - into;
        if (step->in.size < unread)
            continue;
        ssize_t more = read_source(decoding, error);
        if (more < 0 || (!more && step->may_end))
            return more;
        problem = "it is cut short";
        if (!more)
            break;
    }
    fail(error, "damaged %s data: %s", decoding->decoder->name, problem);
    return -1;
}

static void close_decoding(struct stream *stream)
{
    struct decoding *decoding = (struct decoding *)stream;
    decoding->decoder->close(decoding->state);
    decoding->source->close(decoding->source);
    buffer_free(&decoding->read);
    free(decoding);
}

static bool has_mark(struct text head, const struct decoder *decoder)
{
    return head.size && (head.data[0] & ~decoder->free_bits) == decoder->mark[0] &&
           text_starts(text_after(head, 1), decoder->mark + 1);
}

struct stream *stream_open_decoder(struct stream *source, struct text head)
{
    for (const struct decoder *decoder = decoders; decoder < decoders + COUNT_OF(decoders);
         decoder++) {
        if (!has_mark(head, decoder))
            continue;
        struct decoding *decoding = allocate(1, sizeof *decoding);
        *decoding = (struct decoding){.stream = {read_decoded, close_decoding},
                                      .source = source,
                                      .decoder = decoder,
                                      .state = decoder->open()};
        buffer_add_text(&decoding->read, head);
        decoding->step.in = buffer_text(&decoding->read);
        return &decoding->stream;
    }
    return unpack_open_decoder(source, head);
}

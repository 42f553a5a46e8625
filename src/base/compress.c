#include "base/compress.h"

#include "base/memory.h"

bool compress_piece(ZSTD_CCtx *compressor, struct text piece, bool is_last,
                    struct buffer *compressed, struct error *error)
{
    ZSTD_inBuffer in = {piece.data, piece.size, 0};
    size_t pending;
    do {
        ZSTD_outBuffer out = {buffer_reserve(compressed, ZSTD_CStreamOutSize()),
                              ZSTD_CStreamOutSize(), 0};
        pending =
            ZSTD_compressStream2(compressor, &out, &in, is_last ? ZSTD_e_end : ZSTD_e_continue);
        if (ZSTD_isError(pending))
            return fail(error, "cannot compress: %s", ZSTD_getErrorName(pending));
        compressed->size += out.pos;
    } while (is_last ? pending > 0 : in.pos < in.size);
    return true;
}

bool decompress_to(struct text compressed, FILE *out, struct error *error)
{
    ZSTD_DCtx *context = memory_check(ZSTD_createDCtx());
    AUTO_FREE char *bytes = allocate(ZSTD_DStreamOutSize(), 1);
    ZSTD_inBuffer in = {compressed.data, compressed.size, 0};
    size_t status;
    ZSTD_outBuffer piece;
    do {
        piece = (ZSTD_outBuffer){bytes, ZSTD_DStreamOutSize(), 0};
        status = ZSTD_decompressStream(context, &piece, &in);
        fwrite(bytes, 1, piece.pos, out);
    } while (status && !ZSTD_isError(status) && (piece.pos || in.pos < in.size));
    ZSTD_freeDCtx(context);
    return !status || fail(error, "the kept copy is damaged");
}

#include "base/compress.h"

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

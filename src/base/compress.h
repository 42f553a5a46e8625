/* Compressing with zstd, a piece at a time. */
#pragma once

#include "base/buffer.h"

#include <zstd.h>

/* Adds to `compressed` what the compressor has ready. The last piece, which may be empty, ends the
 * frame. */
bool compress_piece(ZSTD_CCtx *compressor, struct text piece, bool is_last,
                    struct buffer *compressed, struct error *error);

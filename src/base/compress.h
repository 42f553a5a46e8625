/* Compressing with zstd, a piece at a time, and back. */
#pragma once

#include "base/buffer.h"

#include <zstd.h>

/* Adds to `compressed` what the compressor has ready. The last piece, which may be empty, ends the
 * frame. */
bool compress_piece(ZSTD_CCtx *compressor, struct text piece, bool is_last,
                    struct buffer *compressed, struct error *error);
/* Writes what one such frame holds. The stream remembers a failure to write. */
bool decompress_to(struct text compressed, FILE *out, struct error *error);

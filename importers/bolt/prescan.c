#include "importers/bolt/prescan.h"

#define XXH_INLINE_ALL /* on texts this short, the call into the library is a fifth of the scan */
#include <xxhash.h>

/* Counts this short cannot overflow within a chunk, where the parser would name the line. */
enum { MOST_DIGITS = 12 };

/* Drops a space and a count from the end of a line, and leaves some of it. */
ALWAYS_INLINE bool drop_count(struct text *line, int64_t *count)
{
    const char *last = text_end(*line) - 1, *at = last;
    int64_t sum = 0;
    for (int64_t unit = 1; at > line->data && is_digit(*at) && last - at < MOST_DIGITS; unit *= 10)
        sum += (*at-- - '0') * unit;
    *count = sum;
    line->size = (size_t)(at - line->data);
    return at < last && *at == ' ' && line->size;
}

static bool scan_line(struct scanned_line *scanned, struct text line)
{
    *scanned = (struct scanned_line){.line_size = (uint32_t)line.size + 1};
    line.size -= line.size && line.data[line.size - 1] == '\r';
    if (!line.size || !is_digit(line.data[0]))
        return !line.size;
    if (line.data[0] >= '0' + MEMORY_KINDS)
        return true;
    if (!drop_count(&line, &scanned->count) || !drop_count(&line, &scanned->mispredicts))
        return false;
    uint64_t digest = XXH3_64bits(line.data, line.size);
    scanned->entry.key =
        (struct ends_digest){(uint32_t)line.size, (uint32_t)digest, (uint32_t)(digest >> 32)};
    return true;
}

void fdata_prescan(struct text text, struct fdata_chunk *chunk)
{
    while (text.size) {
        const char *newline = memchr(text.data, '\n', text.size);
        if (!newline ||
            !scan_line(vector_extend(&chunk->lines), text_between(text.data, newline))) {
            chunk->lines.count = 0;
            return;
        }
        text = text_between(newline + 1, text_end(text));
    }
    edge_cache_look_up(chunk->cache, chunk->lines.items, chunk->lines.count);
}

#include "importers/bolt/skim.h"

/* Counts this short cannot overflow within a piece, where the parser would name the line. */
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

static bool sight(struct sighting *sighting, struct text line)
{
    *sighting = (struct sighting){.line_size = (uint32_t)line.size + 1};
    line.size -= line.size && line.data[line.size - 1] == '\r';
    if (!line.size || !is_digit(line.data[0]))
        return !line.size;
    if (line.data[0] >= '0' + MEMORY_KINDS)
        return true;
    if (!drop_count(&line, &sighting->count) || !drop_count(&line, &sighting->mispredicts))
        return false;
    sighting->spelling.key = spelling_key_of(line);
    return true;
}

void fdata_skim(struct text piece, struct feed *feed)
{
    while (piece.size) {
        const char *newline = memchr(piece.data, '\n', piece.size);
        if (!newline ||
            !sight(vector_extend(&feed->sightings), text_between(piece.data, newline))) {
            feed->sightings.count = 0;
            return;
        }
        piece = text_between(newline + 1, text_end(piece));
    }
    memo_look_up(feed->memo, feed->sightings.items, feed->sightings.count);
}

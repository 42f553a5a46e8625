#include "importers/bolt/skim.h"

/* A longer count is left to the parser, which can name the file in which a sum overflows. */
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

static void sight(struct sighting *sighting, struct text line)
{
    struct spelling *spelling = &sighting->spelling;
    *sighting = (struct sighting){line};
    if (!line.size || line.data[0] < '0' || line.data[0] > '0' + SYMBOL_LOCAL)
        return;
    line.size -= line.data[line.size - 1] == '\r';
    if (drop_count(&line, &spelling->count) && drop_count(&line, &spelling->mispredicts))
        spelling->key = spelling_key_of(line);
}

void fdata_skim(struct input *piece, struct feed *feed)
{
    for (struct text line; input_line(piece, &line);) {
        if (piece->unterminated) {
            input_unread_line(piece, line);
            break;
        }
        sight(vector_extend(&feed->sightings), line);
    }
    piece->line -= (int64_t)feed->sightings.count;
    memo_count(feed->memo, feed->sightings.items, feed->sightings.count);
}

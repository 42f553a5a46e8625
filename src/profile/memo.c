#include "profile/memo.h"

struct spelling_key spelling_key_of(struct text ends)
{
    uint64_t digest = text_digest(ends);
    return (struct spelling_key){(uint32_t)ends.size, (uint32_t)digest, (uint32_t)(digest >> 32)};
}

static void count_sighting(struct memo *memo, struct sighting *sighting)
{
    const struct spelling *seen = &sighting->spelling;
    struct spelling *known = table_intern(&memo->spellings, (struct spelling){seen->key});
    sighting->id = table_id(&memo->spellings, known);
    sighting->outcome = SIGHTING_NEW;
    if (!known->number || seen->count > INT64_MAX - known->count ||
        seen->mispredicts > INT64_MAX - known->mispredicts)
        return;
    known->count += seen->count;
    known->mispredicts += seen->mispredicts;
    sighting->outcome = SIGHTING_COUNTED;
}

void memo_count(struct memo *memo, struct sighting *sightings, size_t count)
{
    pthread_mutex_lock(&memo->lock);
    for (size_t i = 0; i < count; i++) {
        if (i + TABLE_LOOK_AHEAD < count)
            table_prefetch(&memo->spellings, &sightings[i + TABLE_LOOK_AHEAD].spelling.key);
        if (sightings[i].spelling.key.size)
            count_sighting(memo, &sightings[i]);
    }
    pthread_mutex_unlock(&memo->lock);
}

void memo_learn(struct memo *memo, struct profile *sum, const struct lesson *lessons, size_t count)
{
    pthread_mutex_lock(&memo->lock);
    for (size_t i = 0; i < count; i++)
        memo->spellings.items[lessons[i].id].number =
            profile_add_edge(sum, (struct edge){lessons[i].edge, 0, 0}) + 1;
    pthread_mutex_unlock(&memo->lock);
}

void memo_settle(const struct memo *memo, struct profile *sum)
{
    FOR_EACH (spelling, &memo->spellings) {
        struct edge *edge = &sum->edges.items[spelling->number - 1];
        profile_count(sum, edge->key.from, &edge->count, spelling->count);
        profile_count(sum, edge->key.from, &edge->mispredicts, spelling->mispredicts);
    }
}

void memo_free(struct memo *memo)
{
    table_free(&memo->spellings);
}

#include "profile/memo.h"

void memo_look_up(struct memo *memo, struct sighting *sightings, size_t count)
{
    pthread_mutex_lock(&memo->lock);
    for (size_t i = 0; i < count; i++) {
        if (i + TABLE_LOOK_AHEAD < count)
            table_prefetch(&memo->spellings, &sightings[i + TABLE_LOOK_AHEAD].spelling.key);
        if (!sightings[i].spelling.key.size)
            continue;
        const struct spelling *known = table_intern(&memo->spellings, sightings[i].spelling);
        sightings[i].spelling.number = known->number;
        sightings[i].id = table_id(&memo->spellings, known);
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

void memo_free(struct memo *memo)
{
    table_free(&memo->spellings);
}

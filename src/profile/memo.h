/*
 * Where the branches of an fdata sum are, by how they were spelled.
 *
 * Profiles of one binary list much the same branches with other counts. With a memo, a line that
 * repeats an earlier one but for its counts is hashed, and not parsed. All threads share one. What
 * it knows at some moment depends on timing, but only decides which way a line takes to the sum.
 */
#pragma once

#include "profile/profile.h"

#include <pthread.h>

struct spelling {
    struct spelling_key {
        uint32_t size, low, high; /* of the text of a branch's two ends, and its digest */
    } key;
    uint32_t number; /* the position of its edge in the sum plus 1; 0 until that is known */
};

struct memo {
    pthread_mutex_t lock;
    TABLE(struct spelling) spellings;
};

/* One line of a piece. */
struct sighting {
    struct spelling spelling; /* all 0 unless the line is a branch */
    uint32_t id;              /* of the spelling in the memo */
    uint32_t line_size;       /* with its newline */
    int64_t count, mispredicts;
};

/* What a spelling turned out to mean. */
struct lesson {
    uint32_t id;
    struct edge_key edge;
};

static inline struct spelling_key spelling_key_of(struct text ends)
{
    uint64_t digest = text_digest(ends);
    return (struct spelling_key){(uint32_t)ends.size, (uint32_t)digest, (uint32_t)(digest >> 32)};
}

/* Gives each branch its id, and its number if that is known. */
void memo_look_up(struct memo *memo, struct sighting *sightings, size_t count);
/* The lessons' edges must be in the sum already. */
void memo_learn(struct memo *memo, struct profile *sum, const struct lesson *lessons, size_t count);
void memo_free(struct memo *memo);

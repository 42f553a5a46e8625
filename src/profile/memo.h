/*
 * The branches of an fdata sum, by how they were spelled.
 *
 * Profiles of one binary list much the same branches with other counts. With a memo, a line that
 * repeats an earlier one but for its counts is hashed, and not parsed. All threads share one.
 */
#pragma once

#include "profile/profile.h"

#include <pthread.h>

/* The length and a digest of a branch's two ends, which stand in for their text. */
struct spelling_key {
    uint32_t size, low, high;
};

struct spelling {
    struct spelling_key key;
    uint32_t number; /* the position of its edge in the sum plus 1; 0 until that is known */
    int64_t count, mispredicts; /* of the repeats */
};

struct memo {
    pthread_mutex_t lock;
    TABLE(struct spelling) spellings;
};

/* One line of a piece. */
struct sighting {
    struct text line;
    struct spelling spelling; /* its size is 0 unless the line looks like a branch */
    enum { SIGHTING_OTHER, SIGHTING_NEW, SIGHTING_COUNTED } outcome;
    uint32_t id; /* of a new one's spelling in the memo */
};

/* What a new spelling turned out to mean. */
struct lesson {
    uint32_t id;
    struct edge_key edge;
};

struct spelling_key spelling_key_of(struct text ends);

/* Counts the sightings whose edges are known, and sets the outcome of each. */
void memo_count(struct memo *memo, struct sighting *sightings, size_t count);
/* The lessons' edges must be in the sum already. */
void memo_learn(struct memo *memo, struct profile *sum, const struct lesson *lessons, size_t count);
/* Adds what was counted to the sum, once no thread uses the memo. */
void memo_settle(const struct memo *memo, struct profile *sum);
void memo_free(struct memo *memo);

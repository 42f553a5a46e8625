#include "base/table.h"

#include <string.h>

#define XXH_INLINE_ALL
#include <xxhash.h>

enum { FIRST_SIZE = 32 };

struct table_slot {
    uint32_t hash;
    uint32_t number; /* the item's position plus 1, or 0 in a free slot */
};

static void grow_index(struct table_index *index)
{
    size_t size = index->size ? index->size * 2 : FIRST_SIZE;
    struct table_slot *slots = size <= UINT32_MAX ? calloc(size, sizeof *slots) : NULL;
    slots = memory_check(slots);
    for (size_t i = 0; i < index->size; i++) {
        if (!index->slots[i].number)
            continue;
        size_t at = index->slots[i].hash & (size - 1);
        while (slots[at].number)
            at = (at + 1) & (size - 1);
        slots[at] = index->slots[i];
    }
    free(index->slots);
    index->slots = slots;
    index->size = size;
}

void *table_make_room(void *items, size_t count, struct table_index *index, size_t item_size)
{
    if (count < index->size / 2)
        return items;
    grow_index(index);
    return reallocate(items, index->size / 2, item_size);
}

/* The slot that holds the key, or the free one where it belongs. */
static inline struct table_slot *probe(const char *items, const struct table_index *index,
                                       const void *key, size_t key_size, size_t item_size,
                                       uint32_t hash)
{
    for (size_t at = hash;; at++) {
        struct table_slot *slot = &index->slots[at & (index->size - 1)];
        if (!slot->number ||
            (slot->hash == hash && !memcmp(items + (slot->number - 1) * item_size, key, key_size)))
            return slot;
    }
}

size_t table_place(void *items, size_t *count, struct table_index *index, const void *item,
                   size_t key_size, size_t item_size)
{
    char *bytes = items;
    /* Profiles of one program list their records in much the same order. */
    if (index->expected < *count && !memcmp(bytes + index->expected * item_size, item, key_size))
        return index->expected++;

    uint32_t hash = (uint32_t)XXH3_64bits(item, key_size);
    struct table_slot *slot = probe(bytes, index, item, key_size, item_size, hash);
    if (!slot->number) {
        memcpy(bytes + *count * item_size, item, item_size);
        *slot = (struct table_slot){hash, (uint32_t)++ * count};
    }
    index->expected = slot->number;
    return slot->number - 1;
}

void *table_search(void *items, const struct table_index *index, const void *key, size_t key_size,
                   size_t item_size)
{
    if (!index->size)
        return NULL;
    uint32_t hash = (uint32_t)XXH3_64bits(key, key_size);
    uint32_t number = probe(items, index, key, key_size, item_size, hash)->number;
    return number ? (char *)items + (number - 1) * item_size : NULL;
}

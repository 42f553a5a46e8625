/*
 * An array of structs in order of arrival, with a hash index on their first member, `key`.
 *
 * Keys are compared as bytes, so they must be made of 32- and 64-bit members with no padding. An
 * item's position never changes and serves as its id; its address is valid until the next item is
 * added. A zeroed table is empty.
 */
#pragma once

#include "base/memory.h"

#include <stdint.h>
#include <string.h>

struct table_index {
    struct table_slot *slots;
    size_t size;     /* of `slots`: a power of two, and twice the room for items */
    size_t expected; /* the item after the last one interned, which is tried before the hash */
};

#define TABLE(type)                                                                                \
    struct {                                                                                       \
        type *items;                                                                               \
        size_t count;                                                                              \
        struct table_index index;                                                                  \
    }

/* The item with the key of the given one, which is added first if there is none. */
#define table_intern(table, ...)                                                                   \
    __extension__({                                                                                \
        __auto_type table_ = (table);                                                              \
        __typeof__(*table_->items) item_ = (__VA_ARGS__);                                          \
        table_->items =                                                                            \
            table_make_room(table_->items, table_->count, &table_->index, sizeof item_);           \
        table_->items + table_place(table_->items, &table_->count, &table_->index, &item_,         \
                                    sizeof item_.key, sizeof item_);                               \
    })

/* The item with the given key, or NULL. */
#define table_find(table, ...)                                                                     \
    __extension__({                                                                                \
        __auto_type searched_ = (table);                                                           \
        __typeof__(searched_->items->key) key_ = (__VA_ARGS__);                                    \
        (__typeof__(searched_->items))table_search(searched_->items, &searched_->index, &key_,     \
                                                   sizeof key_, sizeof *searched_->items);         \
    })

#define table_id(table, item) ((uint32_t)((item) - (table)->items))

/* Like table_intern, but gives the item's position. */
#define table_intern_id(table, ...)                                                                \
    __extension__({                                                                                \
        __auto_type interned_ = table_intern(table, __VA_ARGS__);                                  \
        table_id(table, interned_);                                                                \
    })

/* Adds an item that will only ever be found by its position. */
#define table_append_unindexed(table, ...)                                                         \
    ((table)->items =                                                                              \
         table_make_room((table)->items, (table)->count, &(table)->index, sizeof *(table)->items), \
     (table)->items[(table)->count++] = (__VA_ARGS__))

/* In a loop, asks the cache for the slot of the key that comes TABLE_LOOK_AHEAD turns later. */
#define table_prefetch(table, key_address)                                                         \
    table_prefetch_slot(&(table)->index, table_hash(key_address, sizeof *(key_address)))

enum { TABLE_LOOK_AHEAD = 12 };

#define table_clear(table) ((table)->count = table_forget(&(table)->index, (table)->count))

/* Frees the index. From then on the items can only be read by position, and freed. */
#define table_seal(table) (free((table)->index.slots), (table)->index.slots = NULL)

#define table_free(table) (free((table)->items), free((table)->index.slots))

/* The work behind the macros. It is inline so that sizes are constants, which makes it twice as
 * fast. */

struct table_slot {
    uint32_t hash;
    uint32_t number; /* the item's position plus 1, or 0 in a free slot */
};

__attribute__((returns_nonnull)) void *table_grow(void *items, struct table_index *index,
                                                  size_t item_size);

/* Empties the index of a table of `count` items, and returns 0. */
size_t table_forget(struct table_index *index, size_t count);

static inline void *table_make_room(void *items, size_t count, struct table_index *index,
                                    size_t item_size)
{
    return count < index->size / 2 ? items : table_grow(items, index, item_size);
}

/* Keys are a few 32-bit words, so one multiplication for each mixes them well enough. */
static inline uint32_t table_hash(const void *key, size_t key_size)
{
    uint64_t hash = 0;
    _Pragma("GCC unroll 16") for (size_t at = 0; at < key_size; at += sizeof(uint32_t))
    {
        uint32_t word;
        memcpy(&word, (const char *)key + at, sizeof word);
        hash = (hash + word) * 0x9E3779B97F4A7C15;
    }
    return (uint32_t)((hash ^ hash >> 32) * 0x9E3779B97F4A7C15 >> 32);
}

static inline void table_prefetch_slot(const struct table_index *index, uint32_t hash)
{
    if (index->size)
        __builtin_prefetch(&index->slots[hash & (index->size - 1)]);
}

/* The slot that holds the key, or the free one where it belongs. */
static inline struct table_slot *table_probe(const char *items, const struct table_index *index,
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

ALWAYS_INLINE size_t table_place(void *items, size_t *count, struct table_index *index,
                                 const void *item, size_t key_size, size_t item_size)
{
    char *bytes = items;
    /* Profiles of one program list their records in much the same order. */
    if (index->expected < *count && !memcmp(bytes + index->expected * item_size, item, key_size))
        return index->expected++;

    uint32_t hash = table_hash(item, key_size);
    struct table_slot *slot = table_probe(bytes, index, item, key_size, item_size, hash);
    if (!slot->number) {
        memcpy(bytes + *count * item_size, item, item_size);
        *count += 1;
        *slot = (struct table_slot){hash, (uint32_t)*count};
    }
    index->expected = slot->number;
    return slot->number - 1;
}

static inline void *table_search(void *items, const struct table_index *index, const void *key,
                                 size_t key_size, size_t item_size)
{
    uint32_t number =
        index->size
            ? table_probe(items, index, key, key_size, item_size, table_hash(key, key_size))->number
            : 0;
    return number ? (char *)items + (number - 1) * item_size : NULL;
}

/*
 * An array of structs in order of arrival, with a hash index on their first member, `key`.
 *
 * Keys are compared as bytes, so they must have no padding. An item's position never changes and
 * serves as its id; its address is valid until the next item is added. A zeroed table is empty.
 */
#pragma once

#include "base/memory.h"

#include <stdint.h>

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

#define table_free(table) (free((table)->items), free((table)->index.slots))

/* The work behind the macros. */
__attribute__((returns_nonnull)) void *table_make_room(void *items, size_t count,
                                                       struct table_index *index, size_t item_size);
size_t table_place(void *items, size_t *count, struct table_index *index, const void *item,
                   size_t key_size, size_t item_size);
void *table_search(void *items, const struct table_index *index, const void *key, size_t key_size,
                   size_t item_size);

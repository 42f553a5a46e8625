#include "base/table.h"

enum { FIRST_SIZE = 16, LARGE_SIZE = 1024 * 1024 };

static struct table_slot *new_slots(size_t count)
{
    size_t size = count * sizeof(struct table_slot);
    return memset(memory_check(count > UINT32_MAX ? NULL : reallocate(NULL, size, 1)), 0, size);
}

void *table_grow(void *items, struct table_index *index, size_t item_size)
{
    /* Growing costs more than spare room does, until that is many megabytes. */
    size_t size = index->size ? index->size * (index->size < LARGE_SIZE ? 4 : 2) : FIRST_SIZE;
    struct table_slot *slots = new_slots(size);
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
    return reallocate(items, size / 2, item_size);
}

size_t table_forget(struct table_index *index, size_t count)
{
    if (count)
        memset(index->slots, 0, index->size * sizeof *index->slots);
    return 0;
}

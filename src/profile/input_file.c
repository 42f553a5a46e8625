#include "profile/input_file.h"

#include "base/sort.h"

void input_files_add(struct input_files *sources, const char *path, struct receipt *receipt)
{
    vector_push(&sources->list, (struct input_file){arena_string(&sources->arena, path), *receipt});
    receipt->copy = (struct buffer){0};
}

static int compare_digests(const void *context, uint32_t a, uint32_t b)
{
    const struct input_file *list = context;
    return strcmp(list[a].receipt.on_disk.digest, list[b].receipt.on_disk.digest);
}

static uint32_t *order_by_digest(const struct input_files *sources)
{
    return sort_positions(
        (struct ordering){sources->list.count, sources->list.items, .compare = compare_digests});
}

bool input_files_equal(const struct input_files *a, const struct input_files *b)
{
    if (a->list.count != b->list.count)
        return false;
    AUTO_FREE uint32_t *one = order_by_digest(a);
    AUTO_FREE uint32_t *other = order_by_digest(b);
    for (size_t i = 0; i < a->list.count; i++)
        if (strcmp(a->list.items[one[i]].receipt.on_disk.digest,
                   b->list.items[other[i]].receipt.on_disk.digest) != 0)
            return false;
    return true;
}

void input_files_free(struct input_files *sources)
{
    FOR_EACH (source, &sources->list)
        buffer_free(&source->receipt.copy);
    free(sources->list.items);
    arena_free(&sources->arena);
    *sources = (struct input_files){0};
}

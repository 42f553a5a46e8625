#include "profile/input_file.h"

#include "base/sort.h"

void input_files_add(struct input_files *sources, const char *path, struct receipt *receipt)
{
    vector_push(&sources->list, (struct input_file){arena_string(&sources->arena, path), *receipt});
    receipt->copy = (struct buffer){0};
}

struct digests {
    const struct input_files *sources;
    bool decoded;
};

static const char *digest_at(const struct digests *digests, uint32_t position)
{
    const struct receipt *receipt = &digests->sources->list.items[position].receipt;
    return digests->decoded ? receipt->decoded.digest : receipt->on_disk.digest;
}

static int compare_digests(const void *digests, uint32_t a, uint32_t b)
{
    return strcmp(digest_at(digests, a), digest_at(digests, b));
}

static bool digests_equal(struct digests a, struct digests b)
{
    size_t count = a.sources->list.count;
    AUTO_FREE uint32_t *one =
        sort_positions((struct ordering){count, &a, .compare = compare_digests});
    AUTO_FREE uint32_t *other =
        sort_positions((struct ordering){count, &b, .compare = compare_digests});
    for (size_t i = 0; i < count; i++)
        if (strcmp(digest_at(&a, one[i]), digest_at(&b, other[i])) != 0)
            return false;
    return true;
}

/* Version 1 kept only the digests of the bytes on disk. */
bool input_files_equal(const struct input_files *a, const struct input_files *b)
{
    return a->list.count == b->list.count &&
           (digests_equal((struct digests){a, true}, (struct digests){b, true}) ||
            digests_equal((struct digests){a}, (struct digests){b}));
}

void input_files_free(struct input_files *sources)
{
    FOR_EACH (source, &sources->list)
        buffer_free(&source->receipt.copy);
    free(sources->list.items);
    arena_free(&sources->arena);
    *sources = (struct input_files){0};
}

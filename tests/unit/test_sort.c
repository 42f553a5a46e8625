#include "base/sort.h"

#include "unit.h"

enum { BUCKETS = 1500, KEYS_A_BUCKET = 1000 };

static size_t by_thousands(const void *keys, uint32_t item)
{
    return ((const uint32_t *)keys)[item] / KEYS_A_BUCKET;
}

static int by_key(const void *context, uint32_t a, uint32_t b)
{
    const uint32_t *keys = context;
    return COMPARE(keys[a], keys[b]) ?: COMPARE(a, b);
}

/* A strict order of positions that are in range also shows that none is lost or repeated. */
static void check_sorting(size_t count, bool in_buckets)
{
    AUTO_FREE uint32_t *keys = allocate(count, sizeof *keys);
    for (size_t i = 0; i < count; i++)
        keys[i] = (uint32_t)((count - i) * 2654435761 % ((size_t)BUCKETS * KEYS_A_BUCKET));
    AUTO_FREE uint32_t *positions = sort_positions(
        (struct ordering){count, keys, in_buckets ? by_thousands : NULL, BUCKETS, by_key});
    for (size_t i = 0; i < count; i++) {
        assert_true(positions[i] < count);
        assert_true(!i || by_key(keys, positions[i - 1], positions[i]) < 0);
    }
}

TEST(sort_orders_short_long_and_shared_out_buckets)
{
    setenv("PROFDB_THREADS", "4", true);
    const size_t counts[] = {0, 1, 2, 32, 33, 49999, 50000};
    for (size_t i = 0; i < COUNT_OF(counts); i++) {
        check_sorting(counts[i], false);
        check_sorting(counts[i], true);
    }
}

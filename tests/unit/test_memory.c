#include "base/memory.h"

#include "unit.h"

#include <stdalign.h>

TEST(memory_arena_gives_aligned_zeroed_and_separate_pieces)
{
    const size_t sizes[] = {0, 1, 15, 16, 17, 65535, 65536, 1, 1000000, 3};
    char *pieces[COUNT_OF(sizes)];
    AUTO(arena) arena = {0};
    for (size_t i = 0; i < COUNT_OF(sizes); i++) {
        pieces[i] = arena_allocate(&arena, sizes[i]);
        assert_int_equal((uintptr_t)pieces[i] % alignof(max_align_t), 0);
        for (size_t at = 0; at < sizes[i]; at++)
            assert_int_equal(pieces[i][at], 0);
        memset(pieces[i], (int)i, sizes[i]);
    }
    for (size_t i = 0; i < COUNT_OF(sizes); i++)
        for (size_t at = 0; at < sizes[i]; at++)
            assert_int_equal(pieces[i][at], i);
}

TEST(memory_arena_ends_its_strings)
{
    AUTO(arena) arena = {0};
    assert_null(arena_string(&arena, NULL));
    assert_string_equal(arena_copy(&arena, NULL, 0), "");
    assert_string_equal(arena_copy(&arena, "abc", 2), "ab");
    arena_free(&arena);
    assert_int_equal(strlen(arena_printf(&arena, "%70000d", 1)), 70000);
}

TEST(memory_vector_keeps_its_items_as_it_grows)
{
    VECTOR(int) numbers = {0};
    int visited = 0;
    FOR_EACH (number, &numbers)
        visited++;
    for (int i = 0; i < 1000; i += 2) {
        vector_push(&numbers, i);
        *vector_extend(&numbers) = i + 1;
    }
    FOR_EACH (number, &numbers)
        assert_int_equal(*number, visited++);
    assert_int_equal(visited, 1000);
    assert_int_equal(*vector_last(&numbers), 999);
    free(numbers.items);
}

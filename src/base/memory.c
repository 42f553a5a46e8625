#include "base/memory.h"

#include "base/fatal.h"

#include <malloc.h>
#include <stdalign.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

enum { ARENA_BLOCK_SIZE = 64 * 1024, FIRST_CAPACITY = 16, KEPT_BLOCK_SIZE = 16 * 1024 * 1024 };

enum { HUGE_PAGE = 2 * 1024 * 1024 };

struct arena_block {
    struct arena_block *older;
    alignas(max_align_t) char bytes[];
};

void memory_keep_freed(void)
{
    mallopt(M_MMAP_THRESHOLD, KEPT_BLOCK_SIZE);
    mallopt(M_TRIM_THRESHOLD, 4 * KEPT_BLOCK_SIZE);
    mallopt(M_TOP_PAD, KEPT_BLOCK_SIZE / 4);
}

void *memory_check(void *allocation)
{
    if (!allocation)
        fatal("out of memory");
    return allocation;
}

/* Look-ups land anywhere in a large array, and with small pages most of them would miss the TLB. */
static void *with_huge_pages(void *memory, size_t size)
{
    if (size >= HUGE_PAGE) {
        size_t offset = (uintptr_t)memory % (size_t)getpagesize();
        madvise((char *)memory - offset, size + offset, MADV_HUGEPAGE);
    }
    return memory;
}

void *allocate(size_t count, size_t size)
{
    return with_huge_pages(memory_check(calloc(count ? count : 1, size)), count * size);
}

void *reallocate(void *old, size_t count, size_t size)
{
    return with_huge_pages(memory_check(reallocarray(old, count ? count : 1, size)), count * size);
}

char *allocate_formatted(const char *format, va_list arguments)
{
    char *formatted;
    return memory_check(vasprintf(&formatted, format, arguments) < 0 ? NULL : formatted);
}

void *vector_grow(void *items, size_t *capacity, size_t size)
{
    *capacity = *capacity ? *capacity * 2 : FIRST_CAPACITY;
    return reallocate(items, *capacity, size);
}

static char *arena_take(struct arena *arena, size_t size)
{
    size = (size + alignof(max_align_t)) & ~(alignof(max_align_t) - 1);
    if (size > arena->room) {
        size_t room = size > ARENA_BLOCK_SIZE ? size : ARENA_BLOCK_SIZE;
        struct arena_block *block = reallocate(NULL, 1, sizeof *block + room);
        block->older = arena->newest;
        *arena = (struct arena){block, block->bytes, room};
    }
    arena->room -= size;
    arena->next += size;
    return arena->next - size;
}

void *arena_allocate(struct arena *arena, size_t size)
{
    return memset(arena_take(arena, size), 0, size);
}

char *arena_copy(struct arena *arena, const char *bytes, size_t size)
{
    char *copy = arena_take(arena, size + 1);
    if (size)
        memcpy(copy, bytes, size);
    copy[size] = '\0';
    return copy;
}

char *arena_string(struct arena *arena, const char *string)
{
    return string ? arena_copy(arena, string, strlen(string)) : NULL;
}

char *arena_printf(struct arena *arena, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    AUTO_FREE char *formatted = allocate_formatted(format, arguments);
    va_end(arguments);
    return arena_string(arena, formatted);
}

void arena_free(struct arena *arena)
{
    while (arena->newest) {
        struct arena_block *older = arena->newest->older;
        free(arena->newest);
        arena->newest = older;
    }
    *arena = (struct arena){0};
}

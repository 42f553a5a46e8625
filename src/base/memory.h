/*
 * Allocation that does not return NULL, cleanup at the end of a scope, growing arrays, and arenas.
 *
 * Running out of memory is not returned to the caller: see fatal.h.
 */
#pragma once

#include "base/error.h"

#include <stddef.h>
#include <stdlib.h>

#define ALWAYS_INLINE __attribute__((always_inline)) static inline
#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

/* `AUTO(buffer) line = {0};` declares a struct buffer and calls buffer_free when it goes out of
 * scope. Every struct used this way is valid when zeroed. */
#define AUTO(name) __attribute__((cleanup(name##_free))) struct name
#define AUTO_FREE __attribute__((cleanup(free_pointer)))

static inline void free_pointer(void *address)
{
    free(*(void **)address);
}

/* Has the allocator keep large blocks for reuse, which saves faulting their pages in again. */
void memory_keep_freed(void);

/* Passes on what another library allocated, unless that is NULL. */
__attribute__((returns_nonnull)) void *memory_check(void *allocation);

/* Zeroed. */
__attribute__((returns_nonnull)) void *allocate(size_t count, size_t size);
__attribute__((returns_nonnull)) void *reallocate(void *old, size_t count, size_t size);

/* A new string, which the caller frees. */
PRINTF_LIKE(1, 0)
__attribute__((returns_nonnull)) char *allocate_formatted(const char *format, va_list arguments);

/* A growing array. Whoever declares it frees `items`. */
#define VECTOR(type)                                                                               \
    struct {                                                                                       \
        type *items;                                                                               \
        size_t count, capacity;                                                                    \
    }

#define vector_push(vector, ...)                                                                   \
    ((vector)->items = vector_make_room((vector)->items, (vector)->count, &(vector)->capacity,     \
                                        sizeof(__typeof__(*(vector)->items))),                     \
     (vector)->items[(vector)->count++] = (__VA_ARGS__))

/* The address of one more element, which the caller fills in. */
#define vector_extend(vector)                                                                      \
    ((vector)->items = vector_make_room((vector)->items, (vector)->count, &(vector)->capacity,     \
                                        sizeof(__typeof__(*(vector)->items))),                     \
     &(vector)->items[(vector)->count++])

#define vector_last(vector) (&(vector)->items[(vector)->count - 1])

__attribute__((returns_nonnull)) void *vector_grow(void *items, size_t *capacity, size_t size);

static inline void *vector_make_room(void *items, size_t count, size_t *capacity, size_t size)
{
    return count < *capacity ? items : vector_grow(items, capacity, size);
}

/* Points `item` at each element of a VECTOR or TABLE in turn. The body must not add to it. */
#define FOR_EACH(item, collection)                                                                 \
    for (__auto_type item = (collection)->items;                                                   \
         (item) && (item) < (collection)->items + (collection)->count; (item)++)

/* Many small allocations that are freed together. */
struct arena {
    struct arena_block *newest;
    char *next;
    size_t room;
};

/* Zeroed, and aligned for any scalar. */
__attribute__((returns_nonnull)) void *arena_allocate(struct arena *arena, size_t size);
/* A copy with a NUL after it. */
char *arena_copy(struct arena *arena, const char *bytes, size_t size);
/* A copy of a string, or NULL for NULL. */
char *arena_string(struct arena *arena, const char *string);
PRINTF_LIKE(2, 3) char *arena_printf(struct arena *arena, const char *format, ...);
void arena_free(struct arena *arena);

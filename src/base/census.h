/* How often each of some texts has been seen. It keeps their digests, and no text. */
#pragma once

#include "base/table.h"
#include "base/text.h"

struct census_entry {
    uint64_t key;
    size_t count;
};

struct census {
    TABLE(struct census_entry) entries;
};

/* The text's count, for the caller to read or raise. It starts at 0. */
static inline size_t *census_count(struct census *census, struct text text)
{
    return &table_intern(&census->entries, (struct census_entry){text_digest(text)})->count;
}

static inline void census_free(struct census *census)
{
    table_free(&census->entries);
}

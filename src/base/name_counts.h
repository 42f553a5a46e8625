/* How often each of some texts has been seen. It keeps their digests, and no text. */
#pragma once

#include "base/table.h"
#include "base/text.h"

struct counted_name {
    uint64_t key;
    size_t count;
};

struct name_counts {
    TABLE(struct counted_name) entries;
};

/* The text's count, for the caller to read or raise. It starts at 0. */
static inline size_t *name_count(struct name_counts *counts, struct text text)
{
    return &table_intern(&counts->entries, (struct counted_name){text_digest(text)})->count;
}

static inline void name_counts_free(struct name_counts *counts)
{
    table_free(&counts->entries);
}

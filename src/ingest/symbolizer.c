#include "ingest/symbolizer.h"

#include "binary/binary.h"

#include <strings.h>

enum { SHORTEST_ID = 16 }; /* digits */

/* A profile may have the id cut short, or padded. */
static bool is_build(const struct binary *binary, const char *wanted)
{
    const char *id = binary_build_id(binary) ?: "";
    size_t length = strnlen(id, strlen(wanted));
    return length >= SHORTEST_ID && !strncasecmp(id, wanted, length);
}

static bool find(struct symbol_source *source, struct symbol_query *query, struct error *error)
{
    struct symbolizer *self = (struct symbolizer *)source;
    while (self->binaries.count < self->paths->list.count) {
        struct binary *binary =
            binary_open_for_names(self->paths->list.items[self->binaries.count], error);
        if (!binary)
            return false;
        vector_push(&self->binaries, binary);
    }
    FOR_EACH (binary, &self->binaries) {
        if (is_build(*binary, query->build_id)) {
            query->has_binary = true;
            query->symbol = binary_name_at(*binary, query->offset);
        }
    }
    return true;
}

struct symbolizer symbolizer_of(const struct words *paths)
{
    return (struct symbolizer){{find}, paths};
}

void symbolizer_free(struct symbolizer *symbolizer)
{
    FOR_EACH (binary, &symbolizer->binaries)
        binary_close(*binary);
    free(symbolizer->binaries.items);
}

#include "profile/conflict.h"

#include "profile/symbol.h"

#include <inttypes.h>

const char *shape_mismatch(const struct shape *a, const struct shape *b)
{
    if (a->nblocks != b->nblocks)
        return "number of basic blocks mismatch";
    return a->hash != b->hash ? "hash mismatch" : NULL;
}

const char *block_mismatch(const struct block *a, const struct block *b)
{
    if (a->instructions != b->instructions)
        return "number of instructions in block mismatch";
    return a->hash != b->hash ? "basic block hash mismatch" : NULL;
}

/* A name in the sum. It may stand under several fids, as local functions of two files can. */
struct namesake {
    uint64_t key;
    const struct shape *shape;
    bool anchored; /* the part has this name under one of the same fids */
};

struct namesakes {
    TABLE(struct namesake) table;
};

static void namesakes_free(struct namesakes *namesakes)
{
    table_free(&namesakes->table);
}

static uint64_t name_key(const struct profile *profile, const struct shape *shape)
{
    return symbol_function_key(profile_symbol(profile, shape->function));
}

static bool check_shape(const struct profile *sum, const struct profile *part,
                        const struct shape *shape, const struct namesakes *namesakes,
                        struct error *error)
{
    struct text name = profile_symbol(part, shape->function);
    const struct shape *own = table_find(&sum->shapes, shape->key);
    const struct namesake *namesake = table_find(&namesakes->table, name_key(part, shape));
    if (namesake && !namesake->anchored) {
        if (namesake->shape->nblocks != shape->nblocks)
            return fail(error, "function %.*s: %s", TEXT_BRIEF(name),
                        shape_mismatch(namesake->shape, shape));
        return fail(error, "function %.*s: ID mismatch (fid %" PRIu32 " and %" PRIu32 ")",
                    TEXT_BRIEF(name), namesake->shape->key, shape->key);
    }
    if (own && name_key(sum, own) != name_key(part, shape))
        return fail(error, "fid %" PRIu32 " names both %.*s and %.*s", shape->key,
                    TEXT_BRIEF(profile_symbol(sum, own->function)), TEXT_BRIEF(name));
    const char *mismatch = own ? shape_mismatch(own, shape) : NULL;
    return !mismatch || fail(error, "function %.*s: %s", TEXT_BRIEF(name), mismatch);
}

static bool check_shapes(const struct profile *sum, const struct profile *part, struct error *error)
{
    AUTO(namesakes) namesakes = {0};
    FOR_EACH (own, &sum->shapes) {
        uint64_t key = name_key(sum, own);
        const struct shape *shape = table_find(&part->shapes, own->key);
        struct namesake *namesake =
            table_intern(&namesakes.table, (struct namesake){key, own, false});
        namesake->anchored |= shape && name_key(part, shape) == key;
    }
    FOR_EACH (shape, &part->shapes)
        if (!check_shape(sum, part, shape, &namesakes, error))
            return false;
    return true;
}

static bool fail_in_block(const struct profile *part, uint32_t function, uint64_t block,
                          const char *mismatch, struct error *error)
{
    return fail(error, "function %.*s, block %" PRIu64 ": %s",
                TEXT_BRIEF(profile_symbol(part, function)), block, mismatch);
}

static bool check_blocks(const struct profile *sum, const struct profile *part, struct error *error)
{
    FOR_EACH (block, &part->blocks) {
        const struct shape *shape = table_find(&sum->shapes, block->key.fid);
        if (!shape)
            continue;
        struct block_key key = block->key;
        key.function = shape->function;
        const struct block *own = table_find(&sum->blocks, key);
        const char *mismatch = own ? block_mismatch(own, block) : NULL;
        if (key.place >= shape->nblocks)
            mismatch = "bad basic block index";
        if (mismatch)
            return fail_in_block(part, block->key.function, key.place, mismatch, error);
    }
    return true;
}

static bool check_successors(const struct profile *sum, const struct profile *part,
                             struct error *error)
{
    FOR_EACH (edge, &part->edges) {
        const struct shape *shape =
            edge->key.kind == EDGE_BRANCH ? table_find(&sum->shapes, edge->key.from_fid) : NULL;
        if (shape && edge->key.to_place >= shape->nblocks)
            return fail_in_block(part, edge->key.from, edge->key.from_place, "bad successor index",
                                 error);
    }
    return true;
}

bool conflict_check(const struct profile *sum, const struct profile *part, struct error *error)
{
    return part->header.traits.places != PLACES_ARE_BLOCKS ||
           (check_shapes(sum, part, error) && check_blocks(sum, part, error) &&
            check_successors(sum, part, error));
}

#include "ingest/locate.h"

#include "base/sort.h"
#include "binary/binary.h"
#include "importers/importer.h"
#include "profile/symbol.h"

#include <inttypes.h>
#include <strings.h>
#include <sys/param.h>

/* The hash of a YAML block ends in the low bits of its offset. A block that BOLT made up itself has
 * all of them set. */
enum { HASHED_OFFSETS = 1 << 16, NO_HASHED_OFFSET = HASHED_OFFSETS - 1 };

struct locator {
    struct profile *profile;
    struct binary *binary;
    const char *path;
    bool is_proven; /* by its build id to be the profile's */
    struct error *error;
    struct code_extent *extents; /* by function; an address of 0 if it has none */
    VECTOR(uint64_t) addresses;  /* of each of the profile's place_spans */
    uint64_t lowest, highest;    /* of those */
    size_t ambiguous;            /* blocks */
    bool failed;
};

static void locator_free(struct locator *self)
{
    binary_close(self->binary);
    free(self->extents);
    free(self->addresses.items);
}

static bool open_by_position(struct locator *self, struct binary_choice choice)
{
    size_t count = choice.paths->list.count;
    if (count > 1 && count != choice.profiles)
        return fail_usage(self->error,
                          "this profile has no build id to choose among %zu binaries by: give "
                          "--binary once, or once for each profile in their order",
                          count);
    self->path = choice.paths->list.items[count > 1 ? choice.position : 0];
    return (self->binary = binary_open(self->path, self->error));
}

static bool open_by_build_id(struct locator *self, const struct words *paths, const char *wanted)
{
    AUTO(buffer) others = {0};
    FOR_EACH (path, &paths->list) {
        binary_close(self->binary);
        if (!(self->binary = binary_open(self->path = *path, self->error)))
            return false;
        const char *id = binary_build_id(self->binary);
        if (id && !strcasecmp(id, wanted))
            return self->is_proven = true;
        buffer_printf(&others, ", %s %s has %s", others.size ? "and" : "but", *path, id ?: "none");
    }
    return fail(self->error, "wrong binary: the profile has the build id %.200s%s", wanted,
                buffer_string(&others));
}

/* BOLT names stubs, and code that has no symbol, by itself. */
static bool is_invented(struct text symbol)
{
    return text_find(symbol, "@PLT") || text_starts(symbol, "__BOLT_") ||
           text_starts(symbol, "ANONYMOUS.") || text_starts(symbol, "PG.L");
}

/* The targets of memory accesses are data, and need not be there. */
static bool *mark_code(const struct profile *profile)
{
    bool *is_code = allocate(profile->functions.count, sizeof *is_code);
    FOR_EACH (shape, &profile->shapes)
        is_code[shape->function] = true;
    FOR_EACH (block, &profile->blocks)
        is_code[block->key.function] = true;
    FOR_EACH (edge, &profile->edges) {
        is_code[edge->key.from] = true;
        is_code[edge->key.to] |= edge->key.kind != EDGE_MEMORY;
    }
    return is_code;
}

static bool find_functions(struct locator *self)
{
    struct profile *profile = self->profile;
    AUTO_FREE bool *is_code = mark_code(profile);
    struct text example = {0};
    size_t missing = 0;
    self->extents = allocate(profile->functions.count, sizeof *self->extents);
    for (uint32_t function = 1; function < profile->functions.count; function++) {
        if (!is_code[function] || profile->functions.items[function].key.kind == SYMBOL_NONE)
            continue;
        struct text symbol = symbol_without_aliases(profile_symbol(profile, function));
        const struct code_extent *extent = binary_find_symbol(self->binary, symbol);
        if (extent)
            self->extents[function] = *extent;
        else if (!is_invented(symbol) && !missing++)
            example = symbol;
    }
    if (missing && !self->is_proven)
        return fail(self->error,
                    "wrong binary: %s lacks %zu of the profile's symbols, such as %.*s", self->path,
                    missing, TEXT_BRIEF(example));
    if (missing)
        profile_warn(profile, 0, "%s lacks %zu of the profile's symbols, such as %.*s", self->path,
                     missing, TEXT_BRIEF(example));
    return true;
}

/* Code that cannot be reached may start just past a function's end. */
static void check_offset(struct locator *self, uint32_t function, uint64_t offset)
{
    uint64_t size = self->extents[function].size;
    if (!size || offset <= size || self->is_proven || self->failed)
        return;
    fail(self->error,
         "wrong binary: the profile has offset 0x%" PRIx64 " in %.*s, which has only 0x%" PRIx64
         " bytes in %s",
         offset, TEXT_BRIEF(profile_symbol(self->profile, function)), size, self->path);
    self->failed = true;
}

static void add_place(struct locator *self, struct place_key key, uint64_t offset)
{
    struct code_extent extent = self->extents[key.function];
    check_offset(self, key.function, offset);
    if (!extent.address || (extent.size && offset >= extent.size) ||
        table_intern_id(&self->profile->place_spans, (struct place_span){key}) <
            self->addresses.count)
        return;
    uint64_t address = extent.address + offset;
    vector_push(&self->addresses, address);
    self->lowest = MIN(self->lowest, address);
    self->highest = MAX(self->highest, address);
}

static void add_offset(struct locator *self, uint32_t function, uint64_t offset)
{
    add_place(self, (struct place_key){function, 0, offset}, offset);
}

/* Only the places that a cost stands at. The targets of branches would be as many again. */
static bool add_offsets(struct locator *self)
{
    FOR_EACH (block, &self->profile->blocks)
        add_offset(self, block->key.function, block->key.place);
    FOR_EACH (edge, &self->profile->edges) {
        add_offset(self, edge->key.from, edge->key.from_place);
        if (edge->key.kind == EDGE_CALL)
            add_offset(self, edge->key.to, edge->key.to_place);
        else if (edge->key.kind != EDGE_MEMORY)
            check_offset(self, edge->key.to, edge->key.to_place);
    }
    return !self->failed;
}

/* In a function of over 64 KiB, a hash can fit several offsets. */
static bool is_ambiguous(const struct locator *self, const struct block *block)
{
    return block->key.place &&
           block->hash % HASHED_OFFSETS + HASHED_OFFSETS < self->extents[block->key.function].size;
}

static void add_in_block(struct locator *self, const struct block *block, uint32_t call_offset)
{
    const struct block_key *key = &block->key;
    uint64_t offset = block->hash % HASHED_OFFSETS;
    if (!key->place || (block->hash && offset != NO_HASHED_OFFSET && !is_ambiguous(self, block)))
        add_place(self, (struct place_key){key->function, key->fid, key->place, call_offset},
                  offset + call_offset);
}

/* A function's first block is at offset 0. */
static bool hashes_hold_offsets(const struct profile *profile)
{
    bool any = !profile->blocks.count;
    FOR_EACH (block, &profile->blocks) {
        if (!block->key.place && block->hash % HASHED_OFFSETS)
            return false;
        any |= block->hash != 0;
    }
    return any;
}

static bool add_blocks(struct locator *self)
{
    struct profile *profile = self->profile;
    if (!hashes_hold_offsets(profile))
        return fail(self->error, "its blocks have no hashes that give their offsets, so --binary "
                                 "cannot find them: use fdata, or the YAML of a newer llvm-bolt");
    FOR_EACH (shape, &profile->shapes)
        add_place(self, (struct place_key){shape->function, shape->key}, 0);
    FOR_EACH (block, &profile->blocks) {
        add_in_block(self, block, 0);
        self->ambiguous += is_ambiguous(self, block);
    }
    FOR_EACH (edge, &profile->edges) {
        const struct edge_key *key = &edge->key;
        const struct block *block =
            key->call_offset
                ? table_find(&profile->blocks,
                             (struct block_key){key->from, key->from_fid, key->from_place})
                : NULL;
        if (block)
            add_in_block(self, block, key->call_offset);
    }
    if (self->ambiguous)
        profile_warn(
            profile, 0,
            "blocks left without a line: %zu, because YAML does not tell where they are in "
            "a function of over 64 KiB; fdata does",
            self->ambiguous);
    return !self->failed;
}

/* Addresses are sorted in buckets of one width, about as many as there are addresses. */
static size_t bucket_of_address(const void *context, uint32_t place)
{
    const struct locator *self = context;
    uint64_t width = (self->highest - self->lowest) / self->addresses.count + 1;
    return (self->addresses.items[place] - self->lowest) / (width ?: UINT64_MAX);
}

static int compare_addresses(const void *context, uint32_t a, uint32_t b)
{
    const uint64_t *addresses = ((const struct locator *)context)->addresses.items;
    return COMPARE(addresses[a], addresses[b]);
}

static bool find_lines(struct locator *self)
{
    size_t count = self->addresses.count;
    AUTO_FREE uint32_t *order = sort_positions(
        (struct ordering){count, self, bucket_of_address, count + 1, compare_addresses});
    AUTO_FREE uint64_t *sorted = reallocate(NULL, count, sizeof *sorted);
    for (size_t i = 0; i < count; i++)
        sorted[i] = self->addresses.items[order[i]];
    AUTO_FREE uint32_t *spans = binary_find_lines(self->binary, (struct addresses){sorted, count},
                                                  self->profile, self->error);
    if (!spans)
        return false;
    bool any = false;
    for (size_t i = 0; i < count; i++)
        any |= (self->profile->place_spans.items[order[i]].span = spans[i]) != 0;
    return any || fail(self->error,
                       "%s has no debug information for any code in the profile: build it with -g",
                       self->path);
}

bool locate_places(struct profile *profile, struct binary_choice choice, struct error *error)
{
    if (!binary_is_given(choice) || profile_is_empty(profile) ||
        importer_named(profile->header.format)->takes_symbols)
        return true;
    if (!places_belong_to_binary(profile->header.traits))
        return fail(error, "--binary is for BOLT's fdata and YAML, and this profile is %s",
                    profile->header.format);
    AUTO(locator) self = {profile, .error = error, .lowest = UINT64_MAX};
    const char *build_id = header_build_id(&profile->header);
    profile_settle(profile);
    if (!(build_id ? open_by_build_id(&self, choice.paths, build_id)
                   : open_by_position(&self, choice)))
        return false;
    if (profile->header.traits.places == PLACES_ARE_OFFSETS)
        profile->header.build_id = arena_string(&profile->arena, binary_build_id(self.binary));
    return find_functions(&self) &&
           (profile->header.traits.places == PLACES_ARE_BLOCKS ? add_blocks(&self)
                                                               : add_offsets(&self)) &&
           find_lines(&self);
}

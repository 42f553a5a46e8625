#include "export/pgo_tree.h"

#include "base/sort.h"
#include "profile/pgo.h"

#include <endian.h>

enum { FUNCTIONS_A_PAGE = 512 };

/* From libiberty, which does not install its header. It writes 16 bytes. */
void *md5_buffer(const char *bytes, size_t size, void *digest);

static int compare_text(struct text a, struct text b)
{
    return memcmp(a.data, b.data, a.size < b.size ? a.size : b.size) ?: COMPARE(a.size, b.size);
}

static int compare_contexts(struct text a, struct text b)
{
    int order = 0;
    while (!order && a.size && b.size) {
        struct pgo_caller one = pgo_take_caller(&a), other = pgo_take_caller(&b);
        order = compare_text(one.name, other.name) ?: COMPARE(one.line, other.line);
        order = order ?: COMPARE(one.discriminator, other.discriminator);
    }
    return order ?: COMPARE(a.size, b.size);
}

/* The number that LLVM holds in place of a value. */
static uint64_t number_of_value(struct text value, enum pgo_value_kind kind)
{
    uint64_t digest[2] = {0};
    if (kind == VALUES_ARE_SIZES)
        return text_take_digits(&value, 10, digest) ? digest[0] : UINT64_MAX;
    if (!text_is(value, PGO_EXTERNAL_SYMBOL))
        md5_buffer(value.data, value.size, digest);
    return le64toh(digest[0]);
}

/* Values with equal counts stay as they came, unless their site was added to another. */
static int compare_tied_values(const struct profile *profile, const struct pgo_record *a,
                               const struct pgo_record *b)
{
    const struct pgo_record *site =
        a->key.parent ? &profile->pgo.records.items[a->key.parent - 1] : NULL;
    if (!site || site->count < 2)
        return 0;
    uint64_t one =
        number_of_value(pgo_name(profile, a), (enum pgo_value_kind)site->key.discriminator);
    uint64_t other =
        number_of_value(pgo_name(profile, b), (enum pgo_value_kind)site->key.discriminator);
    return COMPARE(one, other);
}

static int compare_names(const struct profile *profile, const struct pgo_record *a,
                         const struct pgo_record *b)
{
    return compare_text(pgo_name(profile, a), pgo_name(profile, b));
}

static int compare_of_one_kind(const struct pgo_tree *tree, const struct pgo_record *a,
                               const struct pgo_record *b)
{
    const struct profile *profile = tree->profile;
    int by_count = COMPARE(b->count, a->count);
    switch (a->key.kind) {
    case PGO_FUNCTION:
        if (!tree->is_sampled)
            return compare_names(profile, a, b) ?: COMPARE(a->key.hash, b->key.hash);
        if (a->key.name)
            return by_count ?: compare_contexts(pgo_name(profile, a), pgo_name(profile, b));
        return by_count ?: compare_names(profile, a, b);
    case PGO_TARGET:
        return by_count ?: compare_names(profile, a, b);
    case PGO_VALUE:
        if (tree->is_sampled)
            return pgo_compare_places(a, b) ?: compare_names(profile, a, b);
        return by_count ?: compare_tied_values(profile, a, b);
    case PGO_SITE:
        return COMPARE(a->key.discriminator, b->key.discriminator) ?: pgo_compare_places(a, b);
    case PGO_INLINED:
        return pgo_compare_places(a, b) ?: compare_names(profile, a, b);
    default:
        return pgo_compare_places(a, b);
    }
}

static int compare_siblings(const void *context, uint32_t a, uint32_t b)
{
    const struct pgo_tree *tree = context;
    const struct pgo_record *records = tree->profile->pgo.records.items;
    int order = COMPARE(records[a].key.kind, records[b].key.kind)
                    ?: compare_of_one_kind(tree, &records[a], &records[b]);
    return order ?: COMPARE(a, b);
}

static size_t parent_of(const void *context, uint32_t record)
{
    return ((const struct pgo_tree *)context)->profile->pgo.records.items[record].key.parent;
}

bool pgo_tree_open(struct pgo_tree *tree, struct export *export, const struct exporter *exporter)
{
    const struct profile *profile = export->profile;
    size_t count = profile->pgo.records.count;
    if (!same_string(profile->header.format, exporter->name))
        return fail(
            export->error,
            "cannot write a %s profile as %s: that takes the compiler's own counters or lines",
            profile->header.format, exporter->name);
    if (!count && !profile_is_empty(profile))
        return fail(export->error, "%s is written whole, and takes no scope", exporter->name);
    *tree = (struct pgo_tree){profile, header_has_flag(&profile->header, PGO_SAMPLED)};
    tree->order =
        sort_positions((struct ordering){count, tree, parent_of, count + 1, compare_siblings});
    tree->starts = allocate(count + 2, sizeof *tree->starts);
    FOR_EACH (record, &profile->pgo.records)
        tree->starts[record->key.parent + 1]++;
    for (size_t id = 0; id <= count; id++)
        tree->starts[id + 1] += tree->starts[id];
    return true;
}

void pgo_tree_free(struct pgo_tree *tree)
{
    free(tree->order);
    free(tree->starts);
}

struct function_writer {
    struct pgo_siblings top;
    void (*add)(struct pgo_siblings functions, struct buffer *text);
};

static void add_page(const void *context, struct range items, struct buffer *text)
{
    const struct function_writer *writer = context;
    size_t first = writer->top.next;
    writer->add((struct pgo_siblings){writer->top.tree, first + items.first, first + items.end},
                text);
}

void pgo_write_functions(struct export *export, struct pgo_siblings top,
                         void (*add)(struct pgo_siblings functions, struct buffer *text))
{
    const struct function_writer writer = {top, add};
    export_pages(export, (struct pages){top.end - top.next, FUNCTIONS_A_PAGE, add_page, &writer});
}

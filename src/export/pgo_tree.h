/* The records of one of LLVM's profiles, in the order in which llvm-profdata writes them. */
#pragma once

#include "base/sort.h"
#include "export/exporter.h"

struct pgo_tree {
    const struct profile *profile;
    bool is_sampled;
    uint32_t *order;  /* positions of records, by parent */
    uint32_t *starts; /* for each parent's id, where its children start in `order` */
};

/* Siblings that are not yet taken, as a stretch of `order`. */
struct pgo_siblings {
    const struct pgo_tree *tree;
    size_t next, end;
};

/* Fails unless the profile was read from the same format, and is whole. */
bool pgo_tree_open(struct pgo_tree *tree, struct export *export, const struct exporter *exporter);
void pgo_tree_free(struct pgo_tree *tree);

/* `parent` is NULL for the records at the top. */
static inline struct pgo_siblings pgo_children(const struct pgo_tree *tree,
                                               const struct pgo_record *parent)
{
    uint32_t id = parent ? table_id(&tree->profile->pgo.records, parent) + 1 : 0;
    return (struct pgo_siblings){tree, tree->starts[id], tree->starts[id + 1]};
}

/* The next sibling, if it is of that kind. Else NULL. */
static inline const struct pgo_record *pgo_take(struct pgo_siblings *siblings, enum pgo_kind kind)
{
    const struct pgo_tree *tree = siblings->tree;
    if (siblings->next == siblings->end)
        return NULL;
    const struct pgo_record *record =
        &tree->profile->pgo.records.items[tree->order[siblings->next]];
    if (record->key.kind != kind)
        return NULL;
    siblings->next++;
    return record;
}

/* How many siblings in a row pgo_take would give. */
static inline size_t pgo_count(struct pgo_siblings siblings, enum pgo_kind kind)
{
    size_t count = 0;
    while (pgo_take(&siblings, kind))
        count++;
    return count;
}

static inline int pgo_compare_places(const struct pgo_record *a, const struct pgo_record *b)
{
    return COMPARE(a->key.place, b->key.place)
               ?: COMPARE(a->key.discriminator, b->key.discriminator);
}

/* Its name if it has one, and else the symbol of its function. */
static inline struct text pgo_name(const struct profile *profile, const struct pgo_record *record)
{
    return record->key.name ? profile->strings.items[record->key.name].text
                            : profile_symbol(profile, record->key.function);
}

/* Writes the functions that are left among the records at the top, on all cores. */
void pgo_write_functions(struct export *export, struct pgo_siblings top,
                         void (*add)(struct pgo_siblings functions, struct buffer *text));

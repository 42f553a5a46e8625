/* LLVM's sampled profiles, as `llvm-profdata merge --sample --text` writes them. */
#include "export/pgo_tree.h"
#include "profile/pgo.h"

/* A function or an inlined call whose lines are written, and what is still to come. */
struct level {
    const struct pgo_record *body;
    struct pgo_siblings inlined, vtables;
    struct pgo_siblings lines; /* those that `vtables` has not yet passed */
};

struct writer {
    struct buffer *text;
    const struct profile *profile;
    bool has_probes;
    VECTOR(struct level) path;
};

static void writer_free(struct writer *writer)
{
    free(writer->path.items);
}

static void add_indent(struct writer *writer)
{
    memset(buffer_reserve(writer->text, writer->path.count), ' ', writer->path.count);
    writer->text->size += writer->path.count;
}

static inline void add_number(struct writer *writer, const char *lead, uint64_t number)
{
    buffer_add(writer->text, lead);
    buffer_add_decimal(writer->text, number);
}

static void add_place(struct writer *writer, const struct pgo_key *key)
{
    add_indent(writer);
    add_number(writer, "", key->place);
    if (key->discriminator)
        add_number(writer, ".", key->discriminator);
    buffer_add(writer->text, ": ");
}

static void add_name_and_count(struct writer *writer, const struct pgo_record *record)
{
    bool is_context = record->key.kind == PGO_FUNCTION && record->key.name;
    buffer_add(writer->text, is_context ? "[" : "");
    buffer_add_text(writer->text, pgo_name(writer->profile, record));
    add_number(writer, is_context ? "]:" : ":", (uint64_t)record->count);
}

static void add_line(struct writer *writer, const struct pgo_record *line,
                     struct pgo_siblings targets)
{
    add_place(writer, &line->key);
    add_number(writer, "", (uint64_t)line->count);
    for (const struct pgo_record *target; (target = pgo_take(&targets, PGO_TARGET));) {
        buffer_add_byte(writer->text, ' ');
        add_name_and_count(writer, target);
    }
    buffer_add_byte(writer->text, '\n');
}

/* Passes over siblings of that kind up to the place of `record`, and gives those that are at it. */
static struct pgo_siblings take_at(struct pgo_siblings *siblings, enum pgo_kind kind,
                                   const struct pgo_record *record)
{
    struct pgo_siblings found = *siblings, ahead = *siblings;
    for (const struct pgo_record *next; (next = pgo_take(&ahead, kind)); *siblings = ahead) {
        int order = pgo_compare_places(next, record);
        if (order > 0)
            break;
        if (order < 0)
            found.next = ahead.next;
    }
    found.end = siblings->next;
    return found;
}

/* Those of one place. */
static void add_vtables(struct writer *writer, struct pgo_siblings vtables)
{
    const struct pgo_record *vtable = pgo_take(&vtables, PGO_VALUE);
    if (!vtable)
        return;
    add_place(writer, &vtable->key);
    buffer_add(writer->text, "vtables ");
    for (; vtable; vtable = pgo_take(&vtables, PGO_VALUE)) {
        add_name_and_count(writer, vtable);
        buffer_add_byte(writer->text, ' ');
    }
    buffer_add_byte(writer->text, '\n');
}

/* The vtables of a place without a line follow its inlined calls. `until` is the next of these. */
static void add_other_vtables(struct writer *writer, const struct pgo_record *until)
{
    struct level *level = vector_last(&writer->path);
    for (;;) {
        struct pgo_siblings ahead = level->vtables;
        const struct pgo_record *first = pgo_take(&ahead, PGO_VALUE);
        if (!first || (until && pgo_compare_places(first, until) >= 0))
            return;
        struct pgo_siblings vtables = take_at(&level->vtables, PGO_VALUE, first);
        if (!pgo_count(take_at(&level->lines, PGO_LINE, first), PGO_LINE))
            add_vtables(writer, vtables);
    }
}

static void enter(struct writer *writer, const struct pgo_tree *tree, const struct pgo_record *body)
{
    struct pgo_siblings children = pgo_children(tree, body), vtables = children;
    children.next += pgo_count(vtables, PGO_VALUE);
    add_name_and_count(writer, body);
    const struct pgo_record *head = pgo_take(&children, PGO_HEAD);
    if (head)
        add_number(writer, ":", (uint64_t)head->count);
    buffer_add_byte(writer->text, '\n');
    vector_push(&writer->path, (struct level){body, .vtables = vtables, .lines = children});
    for (const struct pgo_record *line; (line = pgo_take(&children, PGO_LINE));) {
        add_line(writer, line, pgo_children(tree, line));
        add_vtables(writer, take_at(&vtables, PGO_VALUE, line));
    }
    vector_last(&writer->path)->inlined = children;
}

static void add_metadata(struct writer *writer, const char *key, uint64_t value)
{
    add_indent(writer);
    add_number(writer, key, value);
    buffer_add_byte(writer->text, '\n');
}

static void leave(struct writer *writer)
{
    const struct pgo_record *body = vector_last(&writer->path)->body;
    if (writer->has_probes)
        add_metadata(writer, "!CFGChecksum: ", body->key.hash);
    if (body->attributes)
        add_metadata(writer, "!Attributes: ", body->attributes);
    writer->path.count--;
}

static void add_functions(struct pgo_siblings functions, struct buffer *text)
{
    const struct pgo_tree *tree = functions.tree;
    AUTO(writer)
    writer = {text, tree->profile, header_has_flag(&tree->profile->header, PGO_PROBES)};
    for (const struct pgo_record *body; (body = pgo_take(&functions, PGO_FUNCTION));) {
        for (enter(&writer, tree, body); writer.path.count;) {
            const struct pgo_record *inlined =
                pgo_take(&vector_last(&writer.path)->inlined, PGO_INLINED);
            add_other_vtables(&writer, inlined);
            if (inlined) {
                add_place(&writer, &inlined->key);
                enter(&writer, tree, inlined);
            } else {
                leave(&writer);
            }
        }
    }
}

static bool write_sample(struct export *export)
{
    AUTO(pgo_tree) tree = {0};
    if (!pgo_tree_open(&tree, export, &llvm_sample_exporter))
        return false;
    pgo_write_functions(export, pgo_children(&tree, NULL), add_functions);
    return true;
}

const struct exporter llvm_sample_exporter = {"llvm-sample", write_sample};

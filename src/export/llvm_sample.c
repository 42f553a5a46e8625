/* LLVM's sampled profiles, as `llvm-profdata merge --sample --text` writes them. */
#include "export/pgo_tree.h"
#include "profile/pgo.h"

/* A function or an inlined call whose lines are written, and the inlined calls that are to come. */
struct level {
    const struct pgo_record *body;
    struct pgo_siblings rest;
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

static void enter(struct writer *writer, const struct pgo_tree *tree, const struct pgo_record *body)
{
    vector_push(&writer->path, (struct level){body, pgo_children(tree, body)});
    struct pgo_siblings *children = &vector_last(&writer->path)->rest;
    add_name_and_count(writer, body);
    const struct pgo_record *head = pgo_take(children, PGO_HEAD);
    if (head)
        add_number(writer, ":", (uint64_t)head->count);
    buffer_add_byte(writer->text, '\n');
    for (const struct pgo_record *line; (line = pgo_take(children, PGO_LINE));)
        add_line(writer, line, pgo_children(tree, line));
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
                pgo_take(&vector_last(&writer.path)->rest, PGO_INLINED);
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

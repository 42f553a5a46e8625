/*
 * Valgrind's Massif: snapshots of the heap's size, some with a tree whose children are callers.
 *
 * Massif marks a peak only when a block is freed, so its mark may be missing or far too low. The
 * peak is therefore the largest snapshot, and only the largest tree is kept while reading.
 */
#include "importers/heap/heap.h"

#include <inttypes.h>

/* How far below the peak a tree may be and still stand for it. This is Massif's own default. */
enum { INACCURACY_PERCENT = 1 };

struct node {
    size_t parent, depth; /* the root is its own parent */
    uint64_t children_to_come;
    int64_t bytes; /* of the stacks that end here, once its children are read */
    int64_t line;
    struct text label; /* empty for the root, and for what is below the threshold */
    struct stack_entry entry;
};

struct tree {
    VECTOR(struct node) nodes;
    struct arena labels;
    int64_t bytes;
};

static void tree_free(struct tree *tree)
{
    free(tree->nodes.items);
    arena_free(&tree->labels);
}

struct massif {
    struct import *import;
    struct tree largest;
    int64_t snapshots;
    int64_t peak, peak_line;
    int64_t marked_peak;
};

static void massif_free(struct massif *self)
{
    tree_free(&self->largest);
}

/* A whole snapshot ends with the lack of a tree, or with a node's place in parentheses. */
static bool may_be_last(struct text line)
{
    return text_is(line, "heap_tree=empty") || (text_ends(line, ")") && text_find(line, " ("));
}

static bool next_line(struct import *import, struct text *line)
{
    do {
        if (!report_line(import, line) || (import->input->unterminated && !may_be_last(*line)))
            return import_fail(import, "the file is cut short, within a snapshot");
    } while (text_starts(*line, "#"));
    return true;
}

static bool read_field(struct import *import, const char *key, int64_t *count)
{
    struct text line;
    if (!next_line(import, &line))
        return false;
    struct text value = line;
    return (text_skip(&value, key) && text_to_count(value, count)) ||
           import_fail(import, "damaged profile: expected %s and a count, but found \"%.*s\"", key,
                       TEXT_BRIEF(line));
}

/* " n2: 4096 LABEL", where the blanks give the depth and 2 is the number of children. */
static bool read_node(struct import *import, struct tree *tree, struct node *node)
{
    struct text line;
    if (!next_line(import, &line))
        return false;
    struct text rest = line;
    if (text_take_while(&rest, " ").size != node->depth || !text_skip(&rest, "n") ||
        !text_take_digits(&rest, 10, &node->children_to_come) || !text_skip(&rest, ": ") ||
        !text_to_count(text_take_word(&rest), &node->bytes) || !rest.size)
        return import_fail(import,
                           "damaged profile: expected a node at depth %zu, but found \"%.*s\"",
                           node->depth, TEXT_BRIEF(line));
    node->line = import->input->line;
    if (node->depth && !(text_starts(rest, "in ") && text_find(rest, "threshold")))
        node->label = (struct text){arena_copy(&tree->labels, rest.data, rest.size), rest.size};
    return true;
}

static bool read_tree(struct import *import, struct tree *tree)
{
    struct node root = {0};
    if (!read_node(import, tree, &root))
        return false;
    if (root.bytes != tree->bytes)
        return import_fail(
            import, "damaged profile: the tree has %" PRId64 " bytes, and mem_heap_B %" PRId64,
            root.bytes, tree->bytes);
    vector_push(&tree->nodes, root);
    for (size_t open = 0; open || tree->nodes.items[0].children_to_come;) {
        struct node *parent = &tree->nodes.items[open], child = {open, parent->depth + 1};
        if (!parent->children_to_come) {
            open = parent->parent;
            continue;
        }
        if (!stack_check_depth(import, parent->depth) || !read_node(import, tree, &child))
            return false;
        if (child.bytes > parent->bytes)
            return import_fail(import, "damaged profile: this node has more bytes than are left "
                                       "of the one above it");
        parent->children_to_come--;
        if (!child.label.size && !child.children_to_come)
            continue; /* its bytes stay with the parent, as a stack that is cut there */
        parent->bytes -= child.bytes;
        open = tree->nodes.count;
        vector_push(&tree->nodes, child);
    }
    return true;
}

static bool read_figures(struct massif *self, int64_t *bytes)
{
    struct import *import = self->import;
    int64_t number = 0, unused;
    if (!read_field(import, "snapshot=", &number))
        return false;
    if (number != self->snapshots++)
        return import_fail(import, "damaged profile: expected snapshot %" PRId64,
                           self->snapshots - 1);
    if (!read_field(import, "time=", &unused) || !read_field(import, "mem_heap_B=", bytes))
        return false;
    if (*bytes > self->peak) {
        self->peak = *bytes;
        self->peak_line = import->input->line;
    }
    return read_field(import, "mem_heap_extra_B=", &unused) &&
           read_field(import, "mem_stacks_B=", &unused);
}

static bool read_snapshot(struct massif *self)
{
    AUTO(tree) tree = {0};
    struct text line;
    if (!read_figures(self, &tree.bytes) || !next_line(self->import, &line))
        return false;
    if (text_is(line, "heap_tree=empty"))
        return true;
    bool is_marked = text_is(line, "heap_tree=peak");
    if (!is_marked && !text_is(line, "heap_tree=detailed"))
        return import_fail(self->import, "damaged profile: expected heap_tree=, but found \"%.*s\"",
                           TEXT_BRIEF(line));
    if (!read_tree(self->import, &tree))
        return false;
    if (is_marked)
        self->marked_peak = tree.bytes;
    if (tree.bytes > self->largest.bytes || (is_marked && tree.bytes == self->largest.bytes)) {
        struct tree smaller = self->largest;
        self->largest = tree;
        tree = smaller;
    }
    return true;
}

/* The tree is upside down, so the way up from a node leads from the outermost caller inward. */
static void record_stack(struct import *import, const struct tree *tree, const struct node *last)
{
    uint32_t frame = 0;
    for (const struct node *node = last; node->depth; node = &tree->nodes.items[node->parent])
        if (node->entry.function)
            frame = profile_frame(import->profile, (struct frame_key){frame, node->entry.function,
                                                                      .span = node->entry.span});
    if (frame)
        stack_add_cost(import->profile, frame, HEAP_PEAK, last->bytes, UNKNOWN);
}

static bool record_tree(struct import *import, struct tree *tree)
{
    FOR_EACH (node, &tree->nodes) {
        import->input->line = node->line;
        if (node->depth && !heap_valgrind_entry(import, node->label, &node->entry))
            return false;
        if (node->bytes || node == vector_last(&tree->nodes) || node[1].depth <= node->depth)
            record_stack(import, tree, node);
    }
    return true;
}

static bool is_near_peak(const struct massif *self, int64_t bytes)
{
    return self->peak - bytes <= self->peak / 100 * INACCURACY_PERCENT;
}

/* A smaller tree is of another moment, and its blocks may have been freed by the peak. */
static bool record_peak(struct massif *self)
{
    struct import *import = self->import;
    struct profile *profile = import->profile;
    bool has_tree = is_near_peak(self, self->largest.bytes);
    if (has_tree && !record_tree(import, &self->largest))
        return false;
    if (!is_near_peak(self, self->marked_peak))
        profile_warn(profile, self->peak_line,
                     "Massif marked no peak this high, so this snapshot stands for the peak%s",
                     has_tree ? ""
                              : "; it names no functions: record with --detailed-freq=1 for those");
    if (self->peak && profile->frames.count == 1) {
        AUTO(stack) empty = {0};
        stack_add_cost(profile, stack_take_frame(import, &empty, 0), HEAP_PEAK, self->peak,
                       UNKNOWN);
    }
    profile->metrics.items[HEAP_PEAK].total = self->peak;
    stacks_finish(import, true);
    return true;
}

/* The command's arguments may hold newlines. */
static bool skip_header(struct import *import)
{
    for (struct text line; report_line(import, &line);)
        if (text_starts(line, "time_unit:"))
            return true;
    return import_fail(import, "the file is cut short, or is not Massif's: it has no time_unit:");
}

static bool has_more(struct import *import)
{
    for (struct text line; input_line(import->input, &line);)
        if (text_trim(line).size) {
            input_unread_line(import->input, line);
            return true;
        }
    return false;
}

static bool read_massif(struct import *import)
{
    AUTO(massif) self = {import};
    heap_begin(import, HEAP_PEAK);
    if (!skip_header(import))
        return false;
    do {
        if (!read_snapshot(&self))
            return false;
    } while (has_more(import));
    return record_peak(&self);
}

/* Cachegrind's files start with desc: and cmd: too. */
static bool sniff(struct text head)
{
    return text_starts(text_trim_start(head), "desc:") && text_find(head, "\ntime_unit:");
}

const struct importer massif_importer = {
    .name = "massif",
    .holds = "Stacks, with the heap's peak",
    .recorded_by =
        "valgrind --tool=massif --threshold=0 --peak-inaccuracy=0 --detailed-freq=1 ./prog",
    .traits = {.has_stacks = true, .modules_are_binaries = true},
    .sniff = sniff,
    .read = read_massif,
};

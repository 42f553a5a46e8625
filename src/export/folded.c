/* Folded stacks, for flame graphs: root;caller;leaf COUNT */
#include "export/folded.h"

/* All the frames that have the same functions from the root down, whatever their threads, labels
 * and lines. */
struct stack {
    struct stack_key {
        uint32_t caller, function;
    } key;
    int64_t self;
};

/* Position 0 is the empty stack. */
struct stacks {
    TABLE(struct stack) table;
};

static void stacks_free(struct stacks *stacks)
{
    table_free(&stacks->table);
}

static bool fold_frames(struct export *export, struct stacks *stacks)
{
    const struct profile *profile = export->profile;
    AUTO_FREE uint32_t *stack_of = allocate(profile->frames.count, sizeof *stack_of);
    for (uint32_t id = 0; id < profile->frames.count; id++) {
        const struct frame_key *frame = &profile->frames.items[id].key;
        struct stack *stack = table_intern(
            &stacks->table, (struct stack){{stack_of[frame->parent], frame->function}});
        stack_of[id] = table_id(&stacks->table, stack);
        if (!figure_add(&stack->self, profile_cost(profile, OF_FRAME, id, export->metric).self))
            return fail(export->error, "count overflow: a sum passes the limit of 2^63-1");
    }
    return true;
}

static void add_names(struct export *export, const struct stack *stacks, uint32_t leaf)
{
    VECTOR(uint32_t) path = {0};
    for (uint32_t at = leaf; at; at = stacks[at].key.caller)
        vector_push(&path, stacks[at].key.function);
    while (path.count) {
        export_add_line_safe(export, export_name(export, path.items[--path.count]), ';', ':');
        if (path.count)
            buffer_add_byte(&export->text, ';');
    }
    free(path.items);
}

bool fold_stacks(struct export *export,
                 void (*take)(struct export *export, int64_t self, void *context), void *context)
{
    AUTO(stacks) stacks = {0};
    if (!fold_frames(export, &stacks))
        return false;
    for (uint32_t id = 1; id < stacks.table.count; id++) {
        if (!stacks.table.items[id].self)
            continue;
        add_names(export, stacks.table.items, id);
        take(export, stacks.table.items[id].self, context);
    }
    return true;
}

static void end_line(struct export *export, int64_t self, void *unused)
{
    (void)unused;
    buffer_add_byte(&export->text, ' ');
    buffer_add_decimal(&export->text, (uint64_t)self);
    buffer_add_byte(&export->text, '\n');
    export_flush(export);
}

static bool write_folded(struct export *export)
{
    if (export->profile->frames.count == 1)
        return fail(export->error,
                    "this %s profile has no call tree, so it has no stacks to fold; --to callgrind "
                    "keeps its calls",
                    export->profile->header.format);
    return fold_stacks(export, end_line, NULL);
}

const struct exporter folded_exporter = {"folded", write_folded};

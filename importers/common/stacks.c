#include "importers/common/stacks.h"

#include "base/bounds.h"
#include "profile/tree.h"

bool stack_check_depth(struct import *import, size_t depth)
{
    return depth < LIMIT_TREE_DEPTH ||
           import_fail(import, "a stack is deeper than the limit of %d frames", LIMIT_TREE_DEPTH);
}

bool stack_push(struct import *import, struct stack *stack, struct stack_entry entry)
{
    if (!stack_check_depth(import, stack->entries.count))
        return false;
    vector_push(&stack->entries, entry);
    return true;
}

static struct frame_key key_of(const struct stack *stack, size_t position, uint32_t parent,
                               uint32_t thread)
{
    const struct stack_entry *entry = &stack->entries.items[position];
    return (struct frame_key){parent,         entry->function, thread,
                              entry->inlined, stack->labels,   entry->span};
}

/* All that a new frame calls is new too, so their keys are known before they are added. */
static void prefetch_callees(const struct profile *profile, const struct stack *stack,
                             uint32_t frame, uint32_t thread)
{
    for (size_t position = stack->entries.count; position--; frame++) {
        struct frame_key key = key_of(stack, position, frame, thread);
        table_prefetch(&profile->frames, &key);
    }
}

uint32_t stack_take_frame(struct import *import, struct stack *stack, uint32_t thread)
{
    struct stack_entry unknown = {0};
    if (!stack->entries.count &&
        record_function(import, (struct named_function){.symbol = text_of("[unknown]")},
                        &unknown.function))
        vector_push(&stack->entries, unknown);
    uint32_t frame = 0;
    for (size_t first_new = import->profile->frames.count; stack->entries.count;) {
        frame =
            profile_frame(import->profile, key_of(stack, --stack->entries.count, frame, thread));
        if (frame == first_new)
            prefetch_callees(import->profile, stack, frame, thread);
    }
    return frame;
}

void stack_free(struct stack *stack)
{
    free(stack->entries.items);
}

void stack_add_cost(struct profile *profile, uint32_t frame, uint32_t metric, int64_t cost,
                    int64_t samples)
{
    struct frame_key leaf = profile->frames.items[frame].key;
    profile_add_cost(profile, OF_FRAME, (struct cost){{frame, metric}, cost, UNKNOWN});
    profile_add_total(profile, metric, cost, samples);
    if (cost && leaf.span)
        profile_add_place_cost(profile, (struct block_key){leaf.function, .span = leaf.span},
                               metric, cost);
}

void stacks_finish(struct import *import, bool has_stacks)
{
    struct profile *profile = import->profile;
    if (has_stacks) {
        tree_derive_costs(profile);
        return;
    }
    FOR_EACH (cost, &profile->costs[OF_FRAME])
        record_cost(import, profile->frames.items[cost->key.owner].key.function, cost->key.metric,
                    cost->self, UNKNOWN);
    profile_drop_frames(profile);
}

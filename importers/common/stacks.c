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

uint32_t stack_take_frame(struct import *import, struct stack *stack, uint32_t thread)
{
    struct stack_entry unknown = {0};
    if (!stack->entries.count &&
        record_function(import, (struct named_function){.symbol = text_of("[unknown]")},
                        &unknown.function))
        vector_push(&stack->entries, unknown);
    uint32_t frame = 0;
    while (stack->entries.count) {
        struct stack_entry entry = stack->entries.items[--stack->entries.count];
        frame = profile_frame(import->profile,
                              (struct frame_key){frame, entry.function, thread, entry.inlined,
                                                 stack->labels, entry.span});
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

/* A call tree rearranged for a reader: merged, focused, inverted and pruned. */
#include "base/sort.h"
#include "profile/tree.h"

struct branch {
    struct branch_key {
        uint32_t parent, function;
    } key;
    struct tree_node node;
    uint32_t first_child, next_sibling;
};

struct arrangement {
    const struct profile *profile;
    struct tree_options options;
    TABLE(struct branch) branches; /* the first is above the roots */
};

static void arrangement_free(struct arrangement *self)
{
    table_free(&self->branches);
}

static uint32_t grow(struct arrangement *self, uint32_t parent, struct tree_node figures)
{
    uint32_t depth = parent ? self->branches.items[parent].node.depth + 1 : 0;
    struct branch *branch = table_intern(
        &self->branches, (struct branch){{parent, figures.function},
                                         {figures.function, depth, UNKNOWN, UNKNOWN, UNKNOWN}});
    figure_add(&branch->node.self, figures.self);
    figure_add(&branch->node.inclusive, figures.inclusive);
    figure_add(&branch->node.calls, figures.calls);
    return table_id(&self->branches, branch);
}

static struct tree_node figures_of(const struct arrangement *self, uint32_t frame)
{
    const struct profile *profile = self->profile;
    const struct metric *calls = profile_find_metric(profile, "calls");
    struct cost cost = profile_cost(profile, OF_FRAME, frame, self->options.metric);
    return (struct tree_node){
        .function = profile->frames.items[frame].key.function,
        .self = cost.self,
        .inclusive = cost.inclusive,
        .calls =
            calls ? profile_cost(profile, OF_FRAME, frame, table_id(&profile->metrics, calls)).self
                  : UNKNOWN};
}

static void arrange_downward(struct arrangement *self)
{
    const struct profile *profile = self->profile;
    AUTO_FREE uint32_t *branch_of = allocate(profile->frames.count, sizeof *branch_of);
    for (uint32_t id = 1; id < profile->frames.count; id++) {
        const struct frame_key *frame = &profile->frames.items[id].key;
        if (!self->options.focus || self->options.focus[frame->function] ||
            branch_of[frame->parent])
            branch_of[id] = grow(self, branch_of[frame->parent], figures_of(self, id));
    }
}

/* A cost on its way up from the frame where it arose, through that frame's callers. */
struct climber {
    uint32_t frame, branch;
    int64_t cost;
};

struct climbers {
    VECTOR(struct climber) list;
};

/* One for each frame's self cost, or for the whole cost of each outermost frame in focus. */
static struct climbers find_climbers(const struct arrangement *self)
{
    const struct profile *profile = self->profile;
    const bool *focus = self->options.focus;
    AUTO_FREE bool *within_focus = allocate(profile->frames.count, sizeof *within_focus);
    struct climbers climbers = {0};
    for (uint32_t id = 1; id < profile->frames.count; id++) {
        struct tree_node figures = figures_of(self, id);
        bool nested = within_focus[profile->frames.items[id].key.parent];
        within_focus[id] = nested || (focus && focus[figures.function]);
        if (focus ? within_focus[id] && !nested : figures.self > 0)
            vector_push(&climbers.list,
                        (struct climber){id, 0, focus ? figures.inclusive : figures.self});
    }
    return climbers;
}

static bool is_kept(const struct arrangement *self, uint32_t branch)
{
    return (double)self->branches.items[branch].node.inclusive >= self->options.least_cost;
}

/* A whole inverted tree can have the square of the depth in nodes. So it grows a level at a time,
 * and only under the branches that are kept. */
static void arrange_upward(struct arrangement *self)
{
    const struct frame *frames = self->profile->frames.items;
    struct climbers climbers = find_climbers(self);
    for (size_t depth = 0; climbers.list.count && depth < self->options.depth; depth++) {
        FOR_EACH (climber, &climbers.list) {
            const struct frame_key *frame = &frames[climber->frame].key;
            climber->branch =
                grow(self, climber->branch,
                     (struct tree_node){frame->function, 0, UNKNOWN, climber->cost, UNKNOWN});
            climber->frame = frame->parent;
        }
        size_t going_on = 0;
        FOR_EACH (climber, &climbers.list)
            if (climber->frame && is_kept(self, climber->branch))
                climbers.list.items[going_on++] = *climber;
        climbers.list.count = going_on;
    }
    free(climbers.list.items);
}

static int cheapest_first(const void *context, uint32_t first, uint32_t second)
{
    const struct arrangement *self = context;
    const struct tree_node *a = &self->branches.items[first].node,
                           *b = &self->branches.items[second].node;
    return COMPARE(a->inclusive, b->inclusive)
               ?: strcmp(profile_symbol(self->profile, b->function).data,
                         profile_symbol(self->profile, a->function).data);
}

static struct tree_view flatten(struct arrangement *self)
{
    struct branch *branches = self->branches.items;
    AUTO_FREE uint32_t *order =
        sort_positions((struct ordering){self->branches.count, self, .compare = cheapest_first});
    for (size_t i = 0; i < self->branches.count; i++) {
        if (!order[i])
            continue;
        struct branch *parent = &branches[branches[order[i]].key.parent];
        branches[order[i]].next_sibling = parent->first_child;
        parent->first_child = order[i];
    }

    struct tree_view view = {0};
    for (uint32_t id = branches[0].first_child; id;) {
        const struct tree_node *node = &branches[id].node;
        bool kept = is_kept(self, id);
        if (kept)
            vector_push(&view.nodes, *node);
        view.left_out += !kept;
        uint32_t next =
            kept && node->depth + 1 < self->options.depth ? branches[id].first_child : 0;
        for (; id && !next; id = branches[id].key.parent)
            next = branches[id].next_sibling;
        id = next;
    }
    return view;
}

struct tree_view tree_view(const struct profile *profile, struct tree_options options)
{
    AUTO(arrangement) self = {profile, options};
    (void)table_intern(&self.branches, (struct branch){0});
    (options.inverted ? arrange_upward : arrange_downward)(&self);
    return flatten(&self);
}

void tree_view_free(struct tree_view *view)
{
    free(view->nodes.items);
}

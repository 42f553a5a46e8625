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
    const uint32_t *names;         /* if given, branches go by these, and no new one grows */
    TABLE(struct branch) branches; /* the first is above the roots */
};

/* Where there are names: the branch that takes every path that the others do not have. */
enum { ELSEWHERE = 1 };

static void arrangement_free(struct arrangement *self)
{
    table_free(&self->branches);
}

static struct branch *branch_under(struct arrangement *self, uint32_t parent, uint32_t function)
{
    if (self->names)
        return table_find(&self->branches, (struct branch_key){parent, self->names[function]})
                   ?: &self->branches.items[ELSEWHERE];
    uint32_t depth = parent ? self->branches.items[parent].node.depth + 1 : 0;
    return table_intern(
        &self->branches,
        (struct branch){{parent, function}, {function, depth, UNKNOWN, UNKNOWN, UNKNOWN}});
}

static uint32_t grow(struct arrangement *self, uint32_t parent, struct tree_node figures)
{
    struct branch *branch = branch_under(self, parent, figures.function);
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
        const struct frame_key *frame = &profile->frames.items[id].key;
        bool nested = within_focus[frame->parent];
        within_focus[id] = nested || (focus && focus[frame->function]);
        if (focus && (nested || !within_focus[id]))
            continue;
        struct tree_node figures = figures_of(self, id);
        if (focus || figures.self > 0)
            vector_push(&climbers.list,
                        (struct climber){id, 0, focus ? figures.inclusive : figures.self});
    }
    return climbers;
}

static bool is_kept(const struct arrangement *self, uint32_t branch)
{
    if (self->names)
        return branch != ELSEWHERE;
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

static int costliest_first(const void *context, uint32_t first, uint32_t second)
{
    const struct tree_node *nodes = context;
    return COMPARE(nodes[second].inclusive, nodes[first].inclusive);
}

int64_t tree_view_trim(struct tree_view *view, size_t most)
{
    struct tree_node *nodes = view->nodes.items;
    if (view->nodes.count <= most)
        return 0;
    AUTO_FREE uint32_t *order =
        sort_positions((struct ordering){view->nodes.count, nodes, .compare = costliest_first});
    int64_t too_cheap = nodes[order[most]].inclusive;
    size_t kept = 0;
    uint32_t deepest = UINT32_MAX; /* that a node can be at and still have its parent */
    FOR_EACH (node, &view->nodes) {
        if (node->depth > deepest)
            continue;
        bool stays = node->inclusive > too_cheap;
        deepest = node->depth + stays;
        view->left_out += !stays;
        if (stays)
            nodes[kept++] = *node;
    }
    view->nodes.count = kept;
    return too_cheap;
}

struct tree_node *tree_view_follow(const struct tree_view *view, const uint32_t *names,
                                   struct named_tree other)
{
    size_t count = view->nodes.count;
    AUTO(arrangement) self = {other.profile, other.options, other.names};
    AUTO_FREE uint32_t *branch_of = allocate(count, sizeof *branch_of);
    AUTO_FREE uint32_t *path = allocate(count + 1, sizeof *path);
    for (uint32_t id = 0; id <= ELSEWHERE; id++) /* under keys that no path has */
        (void)table_intern(&self.branches, (struct branch){{UINT32_MAX, id}});
    for (size_t i = 0; i < count; i++) {
        const struct tree_node *node = &view->nodes.items[i];
        branch_of[i] = path[node->depth + 1] = table_intern_id(
            &self.branches, (struct branch){{path[node->depth], names[node->function]}});
    }
    (other.options.inverted ? arrange_upward : arrange_downward)(&self);
    struct tree_node *found = allocate(count, sizeof *found);
    for (size_t i = 0; i < count; i++)
        found[i] = self.branches.items[branch_of[i]].node;
    return found;
}

void tree_view_free(struct tree_view *view)
{
    free(view->nodes.items);
}

/* A call tree rearranged for a reader: merged, focused, inverted and pruned. */
#include "base/sort.h"
#include "profile/tree.h"

struct branch {
    struct branch_key {
        uint32_t parent, function;
    } key;
    struct tree_node node;
    uint32_t first_child, next_sibling;
    uint32_t earliest_frame; /* on the way down; it settles the order of namesakes */
};

struct arrangement {
    const struct profile *profile;
    struct tree_options options;
    const uint32_t *names;         /* if given, branches go by these, and no new one grows */
    TABLE(struct branch) branches; /* the first is above the roots */
    const struct metric *calls;    /* NULL if the profile counts none */
    size_t cut_at;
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
    const struct metric *calls = self->calls;
    struct cost cost = profile_cost(profile, OF_FRAME, frame, self->options.metric);
    return (struct tree_node){
        .function = profile->frames.items[frame].key.function,
        .self = cost.self,
        .inclusive = cost.inclusive,
        .calls =
            calls ? profile_cost(profile, OF_FRAME, frame, table_id(&profile->metrics, calls)).self
                  : UNKNOWN};
}

/* A cost on its way through the frames: up from where it arose, or down from a root. */
struct walker {
    uint32_t frame, branch;
    int64_t cost; /* on the way up */
};

struct walkers {
    VECTOR(struct walker) list;
};

static void walkers_free(struct walkers *walkers)
{
    free(walkers->list.items);
}

/* One for each outermost frame in focus, with its whole cost. */
static struct walkers start_at_focus(const struct arrangement *self)
{
    const struct profile *profile = self->profile;
    AUTO_FREE bool *within_focus = allocate(profile->frames.count, sizeof *within_focus);
    struct walkers walkers = {0};
    for (uint32_t id = 1; id < profile->frames.count; id++) {
        const struct frame_key *frame = &profile->frames.items[id].key;
        bool nested = within_focus[frame->parent];
        within_focus[id] = nested || self->options.focus[frame->function];
        if (within_focus[id] && !nested)
            vector_push(&walkers.list, (struct walker){id, 0, figures_of(self, id).inclusive});
    }
    return walkers;
}

/* One for each root or, to go up, for each frame's self cost. */
static struct walkers start_at_ends(const struct arrangement *self)
{
    const struct profile *profile = self->profile;
    bool inverted = self->options.inverted;
    struct walkers walkers = {0};
    for (uint32_t id = 1; id < profile->frames.count; id++) {
        int64_t cost = inverted ? figures_of(self, id).self : 0;
        if (inverted ? cost > 0 : !profile->frames.items[id].key.parent)
            vector_push(&walkers.list, (struct walker){id, 0, cost});
    }
    return walkers;
}

static bool is_kept(const struct arrangement *self, uint32_t branch)
{
    if (self->names)
        return branch != ELSEWHERE;
    return (double)self->branches.items[branch].node.inclusive >= self->options.least_cost;
}

struct kin {
    uint32_t first_child, next_sibling;
};

static struct kin *find_kin(const struct profile *profile)
{
    struct kin *kin = allocate(profile->frames.count, sizeof *kin);
    for (uint32_t id = 1; id < profile->frames.count; id++) {
        struct kin *parent = &kin[profile->frames.items[id].key.parent];
        kin[id].next_sibling = parent->first_child;
        parent->first_child = id;
    }
    return kin;
}

static void step_down(struct arrangement *self, const struct kin *kin, struct walkers *walkers)
{
    AUTO(walkers) level = *walkers;
    *walkers = (struct walkers){0};
    FOR_EACH (walker, &level.list) {
        walker->branch = grow(self, walker->branch, figures_of(self, walker->frame));
        uint32_t *earliest = &self->branches.items[walker->branch].earliest_frame;
        if (!*earliest || walker->frame < *earliest)
            *earliest = walker->frame;
    }
    FOR_EACH (walker, &level.list) {
        uint32_t child = is_kept(self, walker->branch) ? kin[walker->frame].first_child : 0;
        for (; child; child = kin[child].next_sibling)
            vector_push(&walkers->list, (struct walker){child, walker->branch});
    }
}

static void step_up(struct arrangement *self, struct walkers *walkers)
{
    FOR_EACH (walker, &walkers->list) {
        const struct frame_key *frame = &self->profile->frames.items[walker->frame].key;
        walker->branch =
            grow(self, walker->branch,
                 (struct tree_node){frame->function, 0, UNKNOWN, walker->cost, UNKNOWN});
        walker->frame = frame->parent;
    }
    size_t going_on = 0;
    FOR_EACH (walker, &walkers->list)
        if (walker->frame && is_kept(self, walker->branch))
            walkers->list.items[going_on++] = *walker;
    walkers->list.count = going_on;
}

/* A reader sees little of a large tree, and a whole inverted one can have the square of the depth
 * in nodes. So it grows a level at a time, and only under the branches that are kept. */
static void arrange(struct arrangement *self)
{
    const struct tree_options *options = &self->options;
    self->calls = profile_find_metric(self->profile, "calls");
    AUTO(walkers) walkers = options->focus ? start_at_focus(self) : start_at_ends(self);
    AUTO_FREE struct kin *kin = options->inverted ? NULL : find_kin(self->profile);
    for (size_t depth = 0; walkers.list.count && depth < options->depth; depth++) {
        if (options->most_nodes && depth >= TREE_USUAL_DEPTH &&
            self->branches.count > options->most_nodes) {
            self->cut_at = depth;
            return;
        }
        if (kin)
            step_down(self, kin, &walkers);
        else
            step_up(self, &walkers);
    }
}

static int cheapest_first(const void *context, uint32_t first, uint32_t second)
{
    const struct arrangement *self = context;
    const struct branch *a = &self->branches.items[first], *b = &self->branches.items[second];
    return COMPARE(a->node.inclusive, b->node.inclusive)
               ?: strcmp(profile_symbol(self->profile, b->node.function).data,
                         profile_symbol(self->profile, a->node.function).data)
               ?: COMPARE(a->earliest_frame, b->earliest_frame);
}

static size_t parent_of(const void *context, uint32_t branch)
{
    return ((const struct arrangement *)context)->branches.items[branch].key.parent;
}

static struct tree_view flatten(struct arrangement *self)
{
    struct branch *branches = self->branches.items;
    size_t count = self->branches.count;
    AUTO_FREE uint32_t *order =
        sort_positions((struct ordering){count, self, parent_of, count, cheapest_first});
    for (size_t i = 0; i < count; i++) {
        if (!order[i])
            continue;
        struct branch *parent = &branches[branches[order[i]].key.parent];
        branches[order[i]].next_sibling = parent->first_child;
        parent->first_child = order[i];
    }

    struct tree_view view = {.cut_at = self->cut_at};
    for (uint32_t id = branches[0].first_child; id;) {
        const struct tree_node *node = &branches[id].node;
        bool kept = is_kept(self, id);
        if (kept)
            vector_push(&view.nodes, *node);
        view.left_out += !kept;
        uint32_t next = branches[id].first_child;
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
    arrange(&self);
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
    arrange(&self);
    struct tree_node *found = allocate(count, sizeof *found);
    for (size_t i = 0; i < count; i++)
        found[i] = self.branches.items[branch_of[i]].node;
    return found;
}

void tree_view_free(struct tree_view *view)
{
    free(view->nodes.items);
}

/* Applying a scope to a call tree. A frame stands for the stack that ends in it. */
#include "profile/tree.h"
#include "scope/excerpt.h"
#include "scope/scope.h"

#define ALL_HIDDEN "[hidden]"

/* What becomes of a frame of the whole. */
struct fate_of_frame {
    bool in_focus,
        is_dropped; /* its stack passes through the focus; it is excluded, or mislabelled */
    bool is_needed; /* a stack that is kept, and costs something, passes through it */
    bool is_hidden, is_merged; /* it has no frame of its own in the part */
    uint32_t frame;            /* in the part: its own, or else its nearest caller's */
};

struct narrowing {
    const struct profile *whole;
    struct excerpt excerpt;
    struct fate_of_frame *fates;
    const struct metric *calls; /* which count entries, and so do not pass to a caller */
};

static void narrowing_free(struct narrowing *self)
{
    excerpt_free(&self->excerpt);
    free(self->fates);
}

static bool is_kept(const struct fate_of_frame *fate)
{
    return fate->in_focus && !fate->is_dropped;
}

static void judge_stacks(struct narrowing *self, struct scoping *scoping)
{
    const struct profile *whole = self->whole;
    AUTO_FREE bool *focus = patterns_mark_functions(&scoping->focus, whole);
    AUTO_FREE bool *exclude = patterns_mark_functions(&scoping->exclude, whole);
    AUTO_FREE bool *hide = patterns_mark_functions(&scoping->hide, whole);
    self->fates[0].in_focus = !scoping->focus.count;
    for (uint32_t id = 1; id < whole->frames.count; id++) {
        const struct frame_key *frame = &whole->frames.items[id].key;
        const struct fate_of_frame *parent = &self->fates[frame->parent];
        bool mislabelled = !frame->parent && !patterns_match_labels(&scoping->labels, whole, frame);
        struct fate_of_frame *fate = &self->fates[id];
        fate->in_focus = parent->in_focus | focus[frame->function];
        fate->is_dropped = parent->is_dropped | exclude[frame->function] | mislabelled;
        fate->is_hidden = hide[frame->function];
    }
}

static void find_needed_frames(struct narrowing *self)
{
    FOR_EACH (cost, &self->whole->costs[OF_FRAME]) {
        struct fate_of_frame *fate = &self->fates[cost->key.owner];
        fate->is_needed |= is_kept(fate) && cost->self > 0;
    }
    for (size_t id = self->whole->frames.count - 1; id > 0; id--)
        self->fates[self->whole->frames.items[id].key.parent].is_needed |=
            self->fates[id].is_needed;
}

/* A root with the frame's thread and labels, and no function yet. */
static struct frame_key root_like(struct narrowing *self, const struct frame_key *frame)
{
    return (struct frame_key){.thread = excerpt_string(&self->excerpt, frame->thread),
                              .labels = excerpt_labels(&self->excerpt, frame->labels)};
}

static void place_frame(struct narrowing *self, uint32_t id, bool has_lines)
{
    struct excerpt *excerpt = &self->excerpt;
    const struct frame_key *frame = &self->whole->frames.items[id].key;
    struct fate_of_frame *fate = &self->fates[id];
    uint32_t parent = fate->frame = self->fates[frame->parent].frame;
    if (fate->is_hidden)
        return;
    uint32_t span =
        has_lines ? frame->span : self->whole->functions.items[frame->function].key.span;
    uint32_t function = excerpt_function(
        excerpt, (struct origin){frame->function, span, frame->thread, frame->labels});
    struct frame_key key =
        parent ? excerpt->part->frames.items[parent].key : root_like(self, frame);
    bool is_grouped = excerpt->grouping.by != BY_FUNCTION;
    fate->is_merged = is_grouped && key.function == function;
    if (fate->is_merged)
        return;
    key.parent = parent;
    key.function = function;
    key.inlined = !is_grouped && frame->inlined && !self->fates[frame->parent].is_hidden;
    key.span = is_grouped || !frame->span ? 0 : excerpt_span(excerpt, frame->span);
    fate->frame = profile_frame(excerpt->part, key);
}

/* Where the cost of a stack goes. One that is hidden from end to end must not lose it. */
static uint32_t frame_for_cost(struct narrowing *self, uint32_t id)
{
    if (self->fates[id].frame)
        return self->fates[id].frame;
    struct frame_key root = root_like(self, &self->whole->frames.items[id].key);
    root.function = excerpt_invent_function(&self->excerpt, text_of(ALL_HIDDEN));
    return profile_frame(self->excerpt.part, root);
}

static void add_stack_cost(struct narrowing *self, const struct cost *cost, uint32_t metric)
{
    struct profile *part = self->excerpt.part;
    uint32_t frame = frame_for_cost(self, cost->key.owner);
    profile_add_cost(part, OF_FRAME, (struct cost){{frame, metric}, cost->self, UNKNOWN});
    const struct frame_key *key = &part->frames.items[frame].key;
    if (key->span)
        profile_add_place_cost(part, (struct block_key){key->function, .span = key->span}, metric,
                               cost->self);
}

static bool counts_calls(const struct narrowing *self, const struct cost *cost)
{
    return &self->whole->metrics.items[cost->key.metric] == self->calls;
}

static void add_costs(struct narrowing *self)
{
    uint32_t last_metric = UINT32_MAX, metric = 0;
    FOR_EACH (cost, &self->whole->costs[OF_FRAME]) {
        const struct fate_of_frame *fate = &self->fates[cost->key.owner];
        if (cost->key.metric != last_metric)
            metric = excerpt_metric(&self->excerpt, last_metric = cost->key.metric);
        if (!counts_calls(self, cost) && is_kept(fate) && cost->self > 0)
            add_stack_cost(self, cost, metric);
        else if (counts_calls(self, cost) && fate->is_needed && !fate->is_hidden &&
                 !fate->is_merged)
            profile_add_cost(self->excerpt.part, OF_FRAME,
                             (struct cost){{fate->frame, metric}, cost->self, UNKNOWN});
    }
}

/* They are calls of the group's functions, but not calls from its callers. */
static void add_calls_within_groups(struct narrowing *self)
{
    struct profile *part = self->excerpt.part;
    FOR_EACH (cost, &self->whole->costs[OF_FRAME]) {
        const struct fate_of_frame *fate = &self->fates[cost->key.owner];
        if (counts_calls(self, cost) && fate->is_merged)
            profile_add_cost(part, OF_FUNCTION,
                             (struct cost){{part->frames.items[fate->frame].key.function,
                                            excerpt_metric(&self->excerpt, cost->key.metric)},
                                           cost->self,
                                           UNKNOWN});
    }
}

struct profile *scope_stacks(struct scoping *scoping, const struct profile *whole)
{
    AUTO(narrowing)
    self = {whole, excerpt_begin(whole, scoping->grouping),
            allocate(whole->frames.count, sizeof *self.fates), profile_find_metric(whole, "calls")};
    judge_stacks(&self, scoping);
    find_needed_frames(&self);
    bool has_lines = profile_has_lines_in_frames(whole);
    for (uint32_t id = 1; id < whole->frames.count; id++)
        if (self.fates[id].is_needed)
            place_frame(&self, id, has_lines);
    add_costs(&self);
    tree_derive_costs(self.excerpt.part);
    add_calls_within_groups(&self);
    scoping->grouped_any |= self.excerpt.grouped_any;
    return profile_take(&self.excerpt.part);
}

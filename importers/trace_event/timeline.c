#include "importers/trace_event/timeline.h"

#include "base/sort.h"
#include "importers/common/stacks.h"

#include <sys/param.h>

/* Writers round a start and a duration, each to a microsecond. */
enum { ROUNDING = 1000 };

struct open_slice {
    int64_t end;
    uint32_t frame;
};

/* A pass over a thread in the order of time. */
struct sweep {
    struct import *import;
    struct timeline *timeline;
    struct misfits *misfits;
    bool is_inner_first;
    VECTOR(uint32_t) begun; /* positions of slices that await their ends */
    VECTOR(struct open_slice) open;
    int64_t now;
    size_t recording, sample; /* the first that may not be over */
};

static void sweep_free(struct sweep *self)
{
    free(self->begun.items);
    free(self->open.items);
}

void timeline_free(struct timeline *self)
{
    free(self->slices.items);
    free(self->recordings.items);
}

static uint32_t *sort_slices(const struct sweep *self,
                             int (*compare)(const void *context, uint32_t a, uint32_t b))
{
    return sort_positions((struct ordering){
        .count = self->timeline->slices.count, .context = self, .compare = compare});
}

static int by_start(const void *context, uint32_t a, uint32_t b)
{
    const struct slice *slices = ((const struct sweep *)context)->timeline->slices.items;
    return COMPARE(slices[a].start, slices[b].start) ?: COMPARE(a, b);
}

/* An end belongs to the latest beginning of its name, or else to the latest of all. */
static void end_slice(struct sweep *self, const struct slice *end)
{
    struct slice *slices = self->timeline->slices.items;
    uint32_t *begun = self->begun.items;
    size_t count = self->begun.count, match = count;
    while (end->name && match && slices[begun[match - 1]].name != end->name)
        match--;
    match = match ?: count;
    slices[begun[match - 1]].end = end->start;
    memmove(begun + match - 1, begun + match, (count - match) * sizeof *begun);
    self->begun.count--;
}

static bool pair_slices(struct sweep *self, int64_t trace_end)
{
    struct slice *slices = self->timeline->slices.items;
    AUTO_FREE uint32_t *order = sort_slices(self, by_start);
    for (size_t i = 0; i < self->timeline->slices.count; i++) {
        struct slice *slice = &slices[order[i]];
        if (slice->phase == PHASE_BEGIN) {
            if (!stack_check_depth(self->import, self->begun.count))
                return false;
            slice->end = trace_end;
            vector_push(&self->begun, order[i]);
        } else if (slice->phase == PHASE_END && self->begun.count) {
            end_slice(self, slice);
        } else if (slice->phase == PHASE_END) {
            self->misfits->unbegun++;
        } else if (slice->phase == PHASE_UNENDED) {
            slice->end = trace_end;
            self->misfits->unended++;
        }
    }
    self->misfits->unended += (int64_t)self->begun.count;
    return true;
}

static bool has_pairs(const struct timeline *timeline)
{
    FOR_EACH (slice, &timeline->slices)
        if (slice->phase != PHASE_COMPLETE)
            return true;
    return false;
}

/* Clang writes a complete event as it ends, and Chrome as it begins. Only that tells which is the
 * outer of two with the same times. */
static bool writes_inner_first(const struct timeline *timeline)
{
    for (size_t i = 1; i < timeline->slices.count; i++) {
        const struct slice *slice = &timeline->slices.items[i], *before = slice - 1;
        if (slice->phase == PHASE_COMPLETE && before->phase == PHASE_COMPLETE &&
            slice->start <= before->start && slice->end >= before->end &&
            slice->end - slice->start > before->end - before->start && before->end > slice->start)
            return true;
    }
    return false;
}

static int outer_first(const void *context, uint32_t a, uint32_t b)
{
    const struct sweep *self = context;
    const struct slice *first = &self->timeline->slices.items[a],
                       *second = &self->timeline->slices.items[b];
    bool is_reversed = self->is_inner_first && first->phase == PHASE_COMPLETE;
    return COMPARE(first->start, second->start) ?: COMPARE(second->end, first->end)
           ?: COMPARE(second->phase, first->phase) ?: is_reversed ? COMPARE(b, a) : COMPARE(a, b);
}

/* The recording whose sample covers this moment, or NULL. Lowers `until` to when that changes. */
static struct v8_recording *find_sample(struct sweep *self, int64_t *until)
{
    for (; self->recording < self->timeline->recordings.count;
         self->recording++, self->sample = 0) {
        struct v8_recording *recording = self->timeline->recordings.items[self->recording];
        const int64_t *times = recording->times.items;
        while (self->sample < recording->samples.count && times[self->sample + 1] <= self->now)
            self->sample++;
        if (self->sample == recording->samples.count)
            continue;
        bool has_begun = times[self->sample] <= self->now;
        *until = MIN(*until, times[self->sample + has_begun]);
        return has_begun ? recording : NULL;
    }
    return NULL;
}

static uint32_t innermost_frame(const struct sweep *self)
{
    return self->open.count ? vector_last(&self->open)->frame : 0;
}

/* Counts the time up to `end`, in which no slice opens or closes. */
static bool advance(struct sweep *self, int64_t end)
{
    struct profile *profile = self->import->profile;
    struct v8_base base = {innermost_frame(self), (uint32_t)self->open.count,
                           self->timeline->thread};
    while (self->now < end) {
        int64_t until = end;
        uint32_t frame = base.frame;
        struct v8_recording *recording = find_sample(self, &until);
        uint32_t node = recording ? recording->samples.items[self->sample] : 0;
        if (recording && !(frame && v8_is_placeholder(profile, &recording->nodes.items[node])) &&
            !v8_frame(self->import, recording, node, base, &frame))
            return false;
        if (frame)
            stack_add_cost(profile, frame, TRACE_TIME, until - self->now, UNKNOWN);
        self->now = until;
    }
    return true;
}

static bool close_until(struct sweep *self, int64_t time)
{
    for (; self->open.count && vector_last(&self->open)->end <= time; self->open.count--)
        if (!advance(self, vector_last(&self->open)->end))
            return false;
    return advance(self, time);
}

/* Where a slice outlasts an open one, cuts short whichever of the two loses less by it. */
static void make_room(struct sweep *self, struct slice *slice)
{
    while (self->open.count && slice->end > vector_last(&self->open)->end) {
        int64_t end = vector_last(&self->open)->end;
        int64_t inside = end - slice->start, outside = slice->end - end;
        self->misfits->overlapping += MIN(inside, outside) > ROUNDING;
        if (inside <= outside)
            self->open.count--;
        else
            slice->end = end;
    }
}

static bool open_slice(struct sweep *self, struct slice slice)
{
    struct profile *profile = self->import->profile;
    if (!close_until(self, slice.start))
        return false;
    make_room(self, &slice);
    uint32_t function =
        profile_function(profile, (struct function_key){slice.name, .kind = SYMBOL_LABEL});
    uint32_t frame = profile_frame(
        profile, (struct frame_key){innermost_frame(self), function, self->timeline->thread});
    profile_add_cost(profile, OF_FRAME, (struct cost){{frame, TRACE_CALLS}, 1, UNKNOWN});
    vector_push(&self->open, (struct open_slice){slice.end, frame});
    return stack_check_depth(self->import, self->open.count - 1);
}

static int by_first_sample(const void *first, const void *second)
{
    const struct v8_recording *const *a = first, *const *b = second;
    return COMPARE((*a)->times.items[0], (*b)->times.items[0]) ?: COMPARE(*a, *b);
}

bool timeline_record(struct import *import, struct timeline *self, int64_t trace_end,
                     struct misfits *misfits)
{
    AUTO(sweep) sweep = {import, self, misfits, writes_inner_first(self), .now = INT64_MIN};
    if (has_pairs(self) && !pair_slices(&sweep, trace_end))
        return false;
    if (self->recordings.count)
        qsort(self->recordings.items, self->recordings.count, sizeof(struct v8_recording *),
              by_first_sample);
    AUTO_FREE uint32_t *order = sort_slices(&sweep, outer_first);
    for (size_t i = 0; i < self->slices.count; i++) {
        struct slice slice = self->slices.items[order[i]];
        if (slice.phase != PHASE_END && !open_slice(&sweep, slice))
            return false;
    }
    return close_until(&sweep, INT64_MAX);
}

#include "importers/folded/austin.h"

static const struct austin_mode {
    const char *name, *figures;
    const char *clock, *time_metric; /* NULL if it takes no time. `time` is in nanoseconds */
    bool has_memory;
} modes[] = {
    {"wall", "TIME", "wall", "wall_us", false},
    {"cpu", "TIME", "cpu", "cpu_us", false},
    {"memory", "BYTES", NULL, NULL, true},
    {"full", "TIME,IDLE,BYTES", "wall", "wall_us", true},
};

bool austin_read_comment(struct import *import, struct austin *austin, struct text comment)
{
    struct text key = text_trim(text_take_until(&comment, ":")), value = text_trim(comment);
    austin->is_writer |= text_is(key, "austin");
    if (!austin->is_writer || !text_is(key, "mode"))
        return true;
    const struct austin_mode *mode = modes;
    while (!text_is(value, mode->name))
        if (++mode == modes + COUNT_OF(modes))
            return import_fail(import, "Austin's mode \"%.*s\" is not known", TEXT_BRIEF(value));
    if (austin->mode ? austin->mode != mode : !profile_is_empty(import->profile))
        return import_fail(import, "the stacks before this line were not taken in Austin's %s mode",
                           mode->name);
    austin->mode = mode;
    import->profile->header.clock = mode->clock;
    record_begin(import, mode->time_metric ?: "alloc");
    return true;
}

struct text austin_take_thread(struct text *stack)
{
    struct text rest = *stack;
    if (!text_skip(&rest, "P") || !text_take_while(&rest, DIGITS).size || !text_skip(&rest, ";T"))
        return text_of("");
    struct text thread = text_between(stack->data, text_end(text_take_until(&rest, ";")));
    *stack = rest;
    return thread;
}

bool austin_add_sample(struct import *import, const struct austin *austin, uint32_t frame,
                       struct text figures)
{
    struct profile *profile = import->profile;
    const struct austin_mode *mode = austin->mode;
    int64_t time = 0, idle, bytes = 0;
    bool has_time = !mode->clock || text_to_count(text_take_until(&figures, ","), &time);
    bool has_idle =
        !mode->clock || !mode->has_memory || text_to_count(text_take_until(&figures, ","), &idle);
    bool is_freed = mode->has_memory && text_skip(&figures, "-");
    if (!has_time || !has_idle ||
        (mode->has_memory ? !text_to_count(figures, &bytes) : figures.size > 0))
        return import_fail(import, "in Austin's %s mode, a stack must end in a space and %s",
                           mode->name, mode->figures);
    stack_add_cost(profile, frame, profile_metric(profile, "samples", "count", KIND_SAMPLED), 1, 1);
    if (mode->clock)
        stack_add_cost(profile, frame,
                       profile_metric(profile, mode->time_metric, "microseconds", KIND_SAMPLED),
                       time, 1);
    if (mode->has_memory)
        stack_add_cost(profile, frame, profile_metric(profile, "alloc", "bytes", KIND_SAMPLED),
                       is_freed ? 0 : bytes, !is_freed && bytes);
    return true;
}

/* Messages keep merge-fdata's words where it has any, because scripts look for them. */
#include "profile/header.h"

#include "profile/periods.h"
#include "profile/pgo.h"

static bool list_has(const char *list, const char *separator, struct text item)
{
    for (struct text rest = text_of(list); rest.size;)
        if (text_equal(text_take_until(&rest, separator), item))
            return true;
    return false;
}

static const char *list_unite(struct arena *arena, const char *list, const char *more,
                              const char *separator)
{
    for (struct text rest = text_of(more); rest.size;) {
        struct text item = text_take_until(&rest, separator);
        if (item.size && !list_has(list, separator, item))
            list = arena_printf(arena, "%s%s%.*s", list ?: "", list ? separator : "",
                                (int)item.size, item.data);
    }
    return list;
}

static bool differ(const char *a, const char *b)
{
    return a && b && strcmp(a, b) != 0;
}

bool header_has_flag(const struct header *header, const char *flag)
{
    return list_has(header->flags, " ", text_of(flag));
}

const char *header_build_id(const struct header *header)
{
    return same_string(header->build_id, "<unknown>") ? NULL : header->build_id;
}

struct header header_copy(const struct header *header, struct arena *arena)
{
    return (struct header){.format = arena_string(arena, header->format),
                           .metric = arena_string(arena, header->metric),
                           .binary = arena_string(arena, header->binary),
                           .build_id = arena_string(arena, header->build_id),
                           .origin = arena_string(arena, header->origin),
                           .events = arena_string(arena, header->events),
                           .flags = arena_string(arena, header->flags),
                           .dfs_order = arena_string(arena, header->dfs_order),
                           .hash_func = arena_string(arena, header->hash_func),
                           .clock = arena_string(arena, header->clock),
                           .bolted = header->bolted,
                           .origin_lists_chunks = header->origin_lists_chunks,
                           .traits = header->traits};
}

static bool check_offsets(const struct header *a, const struct header *b, struct error *error)
{
    if (header_has_flag(a, "sample") != header_has_flag(b, "sample"))
        return fail(error, "cannot mix profile with and without no_lbr");
    if (a->bolted != b->bolted)
        return fail(error, "cannot mix profile with and without boltedcollection");
    return true;
}

static bool check_blocks(const struct header *a, const struct header *b, struct error *error)
{
    if (a->flags && b->flags && header_has_flag(a, "lbr") != header_has_flag(b, "lbr"))
        return fail(error, "cannot merge brstack profile with non-brstack profile: one has the "
                           "flag lbr, the other holds samples");
    if (differ(a->hash_func, b->hash_func))
        return fail(error, "cannot merge profiles with different hash functions (%s and %s)",
                    a->hash_func, b->hash_func);
    if (differ(a->dfs_order, b->dfs_order))
        return fail(error, "cannot merge profiles with different dfs-order: they number their "
                           "blocks differently");
    if (differ(a->events, b->events))
        return fail(error, "cannot merge profiles with different sampling events (%s and %s)",
                    a->events, b->events);
    return true;
}

bool header_is_heap_beside(const struct header *heap, const struct header *other)
{
    return same_string(heap->metric, HEAP_PEAK_NAME) && differ(other->metric, HEAP_PEAK_NAME) &&
           !places_belong_to_binary(other->traits) && !pgo_is_profile(other);
}

bool header_check(const struct header *a, const struct header *b, struct error *error)
{
    if (header_is_heap_beside(b, a))
        return true;
    if (differ(a->format, b->format) && places_belong_to_binary(a->traits) &&
        places_belong_to_binary(b->traits))
        return fail(error,
                    "cannot mix YAML and legacy formats: this is %s, and those before it "
                    "are %s",
                    b->format, a->format);
    if (differ(a->format, b->format))
        return fail(error, "cannot mix formats: this is %s, and those before it are %s", b->format,
                    a->format);
    if (a->traits.places == PLACES_ARE_OFFSETS)
        return check_offsets(a, b, error);
    if (a->traits.places == PLACES_ARE_BLOCKS)
        return check_blocks(a, b, error);
    if (pgo_is_profile(a))
        return pgo_check_headers(a, b, error);
    if (differ(a->clock, b->clock))
        return fail(error, "cannot add a profile of %s time to one of %s time", b->clock, a->clock);
    for (struct text rest = text_of(b->origin); b->origin_lists_chunks && rest.size;)
        if (list_has(a->origin, "; ", text_take_until(&rest, "; ")))
            return fail(
                error,
                "it shares a chunk with an earlier input, as two dumps of one recording do: give "
                "only the later dump, or join them with `cat`, after which each chunk counts once");
    return true;
}

static bool has_event(const char *events, struct text event)
{
    for (struct text rest = text_of(events); rest.size;) {
        struct text own = text_take_until(&rest, " ");
        if (text_equal(text_take_until(&own, ":"), event))
            return true;
    }
    return false;
}

bool header_check_events(const struct header *a, const struct header *b, struct error *error)
{
    if (a->traits.places != PLACES_ARE_OFFSETS || !text_of(a->events).size ||
        !text_of(b->events).size)
        return true;
    for (struct text rest = text_of(b->events); rest.size;) {
        struct text event = text_take_until(&rest, " ");
        if (has_event(a->events, text_take_until(&event, ":")))
            return true;
    }
    return fail(error,
                "cannot add profiles with different sampling events (%s and %s): make a run of "
                "each event",
                a->events, b->events);
}

/* Of a metric that both profiles have. */
static bool check_metric(const struct profile *a, const struct metric *own, const struct profile *b,
                         const struct metric *other, struct error *error)
{
    const char *name = profile_string(a, own->key);
    bool are_known = own->ranked_by && other->ranked_by;
    const char *a_kind = are_known ? profile_string(a, own->ranked_by) : a->header.metric;
    const char *b_kind = are_known ? profile_string(b, other->ranked_by) : b->header.metric;
    /* One may be ranked by its samples and the other by their periods, if both have both. */
    bool are_alike = differ(a_kind, b_kind) &&
                     same_string(periods_metric(a_kind, a->header.events),
                                 periods_metric(b_kind, b->header.events)) &&
                     profile_find_metric(a, b_kind) && profile_find_metric(b, a_kind);
    if (differ(a_kind, b_kind) && !are_alike)
        return fail(error, "cannot add a profile of %s to one of %s: both have the metric %s",
                    b_kind, a_kind, name);
    const char *a_unit = profile_string(a, own->unit), *b_unit = profile_string(b, other->unit);
    if (differ(a_unit, b_unit))
        return fail(error, "cannot add a profile of %s in %s to one of %s in %s", name, b_unit,
                    name, a_unit);
    return true;
}

bool header_check_metrics(const struct profile *a, const struct profile *b, struct error *error)
{
    if (places_belong_to_binary(a->header.traits))
        return true;
    if (header_is_heap_beside(&b->header, &a->header) && profile_find_metric(a, HEAP_PEAK_NAME) &&
        !list_has(a->header.origin, "; ", text_of(b->header.format)))
        return fail(error, "cannot mix formats: this is %s, and a heap profile before it is not",
                    b->header.format);
    const char *a_events = a->header.events, *b_events = b->header.events;
    if (differ(a_events, b_events) && !list_has(a_events, " ", text_of(b_events)))
        return fail(error, "cannot add a profile of %s events to one of %s events", b_events,
                    a_events);
    FOR_EACH (other, &b->metrics) {
        const struct metric *own = profile_find_metric(a, profile_string(b, other->key));
        if (own && !check_metric(a, own, b, other, error))
            return false;
    }
    return true;
}

/* Says it once, however many files repeat the difference. */
static void warn_once(struct profile *sum, const char *message)
{
    FOR_EACH (warning, &sum->warnings)
        if (!strcmp(warning->message, message))
            return;
    profile_warn(sum, 0, "%s", message);
}

void header_add(struct profile *sum, const struct header *header)
{
    struct header *own = &sum->header;
    struct arena *arena = &sum->arena;
    AUTO(arena) scratch = {0};
    if (places_belong_to_binary(own->traits) && differ(own->binary, header->binary))
        warn_once(sum, arena_printf(&scratch,
                                    "merging profile from a binary for %.200s into a "
                                    "profile for binary %.200s",
                                    header->binary, own->binary));
    if (differ(own->build_id, header->build_id))
        warn_once(sum, "build-ids in merged profiles do not match");

    const char *events = list_unite(arena, own->events, header->events, " ");
    if (places_belong_to_binary(own->traits) && own->events && events != own->events)
        warn_once(sum, "merging profiles with different sampling events");
    if (!same_string(own->events, header->events))
        own->events = events;
    own->binary = own->binary ?: arena_string(arena, header->binary);
    own->build_id = own->build_id ?: arena_string(arena, header->build_id);
    own->origin = list_unite(arena, own->origin, header->origin, "; ");
    own->flags = list_unite(arena, own->flags, header->flags, " ");
    if (!own->clock && !profile_find_metric(sum, "time"))
        own->clock = arena_string(arena, header->clock);
}

#include "scope/excerpt.h"

#include "profile/add.h"

struct known_origin {
    struct origin key;
    uint32_t function;
};

struct excerpt excerpt_begin(const struct profile *whole, struct grouping grouping)
{
    struct profile *part = profile_new();
    part->header = header_copy(&whole->header, &part->arena);
    profile_add_warnings(part, whole);
    return (struct excerpt){whole, part, grouping};
}

void excerpt_free(struct excerpt *excerpt)
{
    profile_delete(excerpt->part);
    table_free(&excerpt->origins);
    buffer_free(&excerpt->name);
}

uint32_t excerpt_string(struct excerpt *excerpt, uint32_t string)
{
    return string ? profile_intern(excerpt->part, excerpt->whole->strings.items[string].text) : 0;
}

uint32_t excerpt_metric(struct excerpt *excerpt, uint32_t metric)
{
    struct metric copy = excerpt->whole->metrics.items[metric];
    copy.key = excerpt_string(excerpt, copy.key);
    copy.unit = excerpt_string(excerpt, copy.unit);
    copy.ranked_by = excerpt_string(excerpt, copy.ranked_by);
    return table_intern_id(&excerpt->part->metrics, copy);
}

uint32_t excerpt_span(struct excerpt *excerpt, uint32_t span)
{
    struct span_key key = excerpt->whole->spans.items[span].key;
    key.file = excerpt_string(excerpt, key.file);
    return profile_span(excerpt->part, key);
}

uint32_t excerpt_labels(struct excerpt *excerpt, uint32_t labels)
{
    VECTOR(struct label_set_key) last_first = {0};
    FOR_EACH_LABEL (label, excerpt->whole, labels)
        vector_push(&last_first, *label);
    uint32_t set = 0;
    for (; last_first.count; last_first.count--) {
        const struct label_set_key *label = vector_last(&last_first);
        set = profile_label_set(excerpt->part,
                                (struct label_set_key){set, excerpt_string(excerpt, label->name),
                                                       excerpt_string(excerpt, label->value)});
    }
    free(last_first.items);
    return set;
}

uint32_t excerpt_invent_function(struct excerpt *excerpt, struct text name)
{
    return profile_function(
        excerpt->part,
        (struct function_key){.symbol = profile_intern(excerpt->part, name), .kind = SYMBOL_NONE});
}

static uint32_t copy_function(struct excerpt *excerpt, uint32_t function)
{
    struct function copy = excerpt->whole->functions.items[function];
    copy.key.symbol = excerpt_string(excerpt, copy.key.symbol);
    copy.key.module = excerpt_string(excerpt, copy.key.module);
    copy.key.span = excerpt_span(excerpt, copy.key.span);
    copy.name = excerpt_string(excerpt, copy.name);
    return table_intern_id(&excerpt->part->functions, copy);
}

/* Without what makes no difference to its group, so that each group is named seldom. */
static struct origin essence_of(struct origin origin, struct grouping grouping)
{
    if (grouping.by == BY_LABEL)
        return (struct origin){.thread = origin.thread, .labels = origin.labels};
    return (struct origin){origin.function, grouping_is_by_place(grouping) ? origin.span : 0};
}

uint32_t excerpt_function(struct excerpt *excerpt, struct origin origin)
{
    struct known_origin *known = table_intern(
        &excerpt->origins, (struct known_origin){essence_of(origin, excerpt->grouping)});
    if (known->function)
        return known->function;
    if (excerpt->grouping.by == BY_FUNCTION)
        return known->function = copy_function(excerpt, origin.function);
    excerpt->grouped_any |=
        grouping_name(excerpt->grouping, excerpt->whole, origin, &excerpt->name);
    return known->function = excerpt_invent_function(excerpt, buffer_text(&excerpt->name));
}

#include "importers/heap/heap.h"

static const struct {
    const char *name, *unit;
} metrics[HEAP_METRICS] = {
    [HEAP_PEAK] = {HEAP_PEAK_NAME, "bytes"},
    [HEAP_ALLOC] = {"alloc", "bytes"},
    [HEAP_ALLOCATIONS] = {"allocations", "count"},
    [HEAP_LEAKED] = {"leaked", "bytes"},
};

void heap_begin(struct import *import, enum heap_metric last)
{
    struct profile *profile = import->profile;
    record_begin(import, metrics[HEAP_PEAK].name);
    profile->header.origin = profile->header.format;
    for (uint32_t metric = 0; metric <= last; metric++) {
        profile_metric(profile, metrics[metric].name, metrics[metric].unit, KIND_EXACT);
        profile_add_total(profile, metric, 0, UNKNOWN);
    }
}

void heap_add_costs(struct import *import, uint32_t frame, const int64_t costs[HEAP_METRICS])
{
    for (uint32_t metric = 0; metric < HEAP_METRICS; metric++)
        stack_add_cost(import->profile, frame, metric, costs[metric], UNKNOWN);
}

/* Parameters, or a version such as @@GLIBC_2.34, may follow the name. */
static bool is_allocation_function(struct text name)
{
    static const char *const names[] = {
        "malloc",        "calloc", "realloc", "reallocarray", "memalign",      "posix_memalign",
        "aligned_alloc", "valloc", "pvalloc", "operator new", "operator new[]"};
    name = text_take_until(&name, "(");
    name = text_take_until(&name, "@");
    for (size_t i = 0; i < COUNT_OF(names); i++)
        if (text_is(name, names[i]))
            return true;
    return false;
}

/* Addresses change from run to run, so what has no name is kept apart by its object alone. */
bool heap_entry(struct import *import, struct heap_place place, struct stack_entry *entry)
{
    *entry = (struct stack_entry){0};
    if (is_allocation_function(place.name))
        return true;
    AUTO(buffer) name = {0};
    struct named_function named = {place.name, .module = module_of_path(place.object),
                                   .file = place.file};
    if (!place.name.size) {
        buffer_printf(&name, "[unknown]%s%.*s", named.module.size ? " in " : "",
                      TEXT_BRIEF(named.module));
        named = (struct named_function){buffer_text(&name), .module = named.module};
    }
    bool has_line = place.file.size && place.line && place.line <= INT32_MAX;
    return record_function(import, named, &entry->function) &&
           (!has_line ||
            record_span(import, place.file, (struct span_key){.line = (uint32_t)place.line},
                        &entry->span));
}

/* Takes the last group in parentheses, which may hold others, if a blank comes before it. */
static struct text drop_group(struct text *text)
{
    size_t open = 0;
    for (size_t at = text_ends(*text, ")") ? text->size : 0; at-- > 1;) {
        open += text->data[at] == ')';
        if (text->data[at] != '(' || --open)
            continue;
        if (text->data[at - 1] != ' ')
            break;
        struct text group = text_between(text->data + at + 1, text_end(*text) - 1);
        text->size = at - 1;
        return group;
    }
    return text_of("");
}

static struct heap_place valgrind_place(struct text text)
{
    struct heap_place place = {text, text_of(""), text_of("")};
    struct text group = drop_group(&text), file = group, digits = text_drop_while(&file, DIGITS);
    if (text_skip(&group, "in "))
        place = (struct heap_place){text, group, place.file};
    else if (text_drop(&file, ":") && text_take_digits(&digits, 10, &place.line))
        place = (struct heap_place){text, place.object, file, place.line};
    if (text_is(place.name, "???"))
        place.name.size = 0;
    return place;
}

bool heap_valgrind_entry(struct import *import, struct text label, struct stack_entry *entry)
{
    struct text rest = label;
    uint64_t address;
    if (text_skip(&rest, "0x") && text_take_digits(&rest, 16, &address) && text_skip(&rest, ": "))
        return heap_entry(import, valgrind_place(rest), entry);
    return import_fail(import, "damaged profile: \"%.*s\" is no frame of the form 0xADDRESS: NAME",
                       TEXT_BRIEF(label));
}

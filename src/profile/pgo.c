#include "profile/pgo.h"

#include <sys/param.h>

bool pgo_is_profile(const struct header *header)
{
    return header_has_flag(header, PGO_FRONT_END) || header_has_flag(header, PGO_IR) ||
           header_has_flag(header, PGO_SAMPLED);
}

bool pgo_check_headers(const struct header *a, const struct header *b, struct error *error)
{
    static const struct {
        const char *flag, *with, *without;
    } differences[] = {
        {PGO_FRONT_END, "a front-end profile (-fprofile-instr-generate)",
         "an IR profile (-fprofile-generate)"},
        {PGO_ENTRY_FIRST, "a profile with :" PGO_ENTRY_FIRST, "one without"},
        {PGO_LOOP_ENTRIES, "a profile with :" PGO_LOOP_ENTRIES, "one without"},
        {PGO_COVERAGE, "a profile with :" PGO_COVERAGE, "one with counts"},
        {PGO_CONTEXTS, "a context-sensitive profile", "one without contexts"},
        {PGO_PROBES, "a probe-based profile", "one of lines"},
    };
    for (size_t i = 0; i < COUNT_OF(differences); i++)
        if (header_has_flag(a, differences[i].flag) != header_has_flag(b, differences[i].flag))
            return fail(error, "cannot mix %s and %s: their counts mean different things",
                        differences[i].with, differences[i].without);
    return true;
}

bool pgo_counts_entries(const struct header *header)
{
    return (header_has_flag(header, PGO_FRONT_END) || header_has_flag(header, PGO_ENTRY_FIRST)) &&
           !header_has_flag(header, PGO_COVERAGE);
}

static uint32_t function_of(const struct pgo *pgo, const struct pgo_record *record)
{
    while (!record->key.function && record->key.parent)
        record = &pgo->records.items[record->key.parent - 1];
    return record->key.function;
}

static inline void add_count(struct profile *sum, struct pgo_record *own, int64_t count)
{
    if (own->key.kind == PGO_BITMAP)
        own->count |= count;
    else if (!figure_add(&own->count, count))
        profile_count(sum, function_of(&sum->pgo, own), &own->count, count);
}

/* Counters are most of the records. They lie right after their function, so they need no hashing.
 * Gives false if something else lies there. */
ALWAYS_INLINE bool add_counter_in_place(struct profile *sum, uint32_t function, uint32_t place,
                                        int64_t count)
{
    __auto_type records = &sum->pgo.records;
    const struct pgo_key key = {function, PGO_COUNTER, .place = place};
    size_t position = (size_t)function + place;
    if (position == records->count)
        table_append_unindexed(records, (struct pgo_record){key, count});
    else if (position < records->count && records->items[position].key.parent == function &&
             records->items[position].key.kind == PGO_COUNTER)
        add_count(sum, &records->items[position], count);
    else
        return false;
    records->index.expected = position + 1;
    return true;
}

/* Gives the record's position plus 1. */
ALWAYS_INLINE uint32_t add_record(struct profile *sum, const struct pgo_record *record)
{
    const struct pgo_key *key = &record->key;
    if (key->kind == PGO_COUNTER &&
        add_counter_in_place(sum, key->parent, key->place, record->count))
        return key->parent + key->place + 1;
    size_t known = sum->pgo.records.count;
    struct pgo_record *own = table_intern(&sum->pgo.records, *record);
    if (sum->pgo.records.count == known) {
        own->last_input = MAX(own->last_input, record->last_input);
        if (key->discriminator) /* no sampled function has one */
            own->attributes |= record->attributes;
        add_count(sum, own, record->count);
    }
    return table_id(&sum->pgo.records, own) + 1;
}

/* The same, and takes the counters of a loose function from `counters`. */
ALWAYS_INLINE uint32_t add_with_counters(struct profile *sum, struct pgo_record *record,
                                         const int64_t **counters)
{
    uint32_t count = record->key.kind == PGO_FUNCTION ? record->key.place : 0;
    record->key.place -= count;
    uint32_t id = add_record(sum, record);
    for (uint32_t place = 0; place < count; place++)
        add_record(sum, &(struct pgo_record){{id, PGO_COUNTER, .place = place}, *(*counters)++});
    return id;
}

void pgo_settle(struct profile *profile)
{
    struct pgo *pgo = &profile->pgo;
    const int64_t *counters = pgo->loose_counters.items;
    AUTO_FREE uint32_t *ids = allocate(pgo->loose.count + 1, sizeof *ids);
    for (size_t i = 0; i < pgo->loose.count; i++) {
        struct pgo_record *record = &pgo->loose.items[i];
        record->key.parent = ids[record->key.parent];
        ids[i + 1] = add_with_counters(profile, record, &counters);
    }
    free(pgo->loose.items);
    free(pgo->loose_counters.items);
    memset(&pgo->loose, 0, sizeof pgo->loose);
    memset(&pgo->loose_counters, 0, sizeof pgo->loose_counters);
}

void pgo_add(struct profile *sum, const struct profile *part, const uint32_t *functions,
             const uint32_t *strings)
{
    const struct pgo *given = &part->pgo;
    const struct pgo_record *records = given->loose.items ?: given->records.items;
    size_t count = given->loose.count ?: given->records.count;
    const int64_t *counters = given->loose_counters.items;
    pgo_settle(sum);
    AUTO_FREE uint32_t *ids = allocate(count + 1, sizeof *ids);
    for (size_t i = 0; i < count; i++) {
        struct pgo_record record = records[i];
        record.key.parent = ids[record.key.parent];
        record.key.function = functions[record.key.function];
        record.key.name = strings[record.key.name];
        record.key.place += record.key.kind == PGO_TRACE ? sum->pgo.traces : 0;
        record.last_input += sum->pgo.last_input + 1;
        ids[i + 1] = add_with_counters(sum, &record, &counters);
    }
    sum->pgo.last_input += given->last_input + 1;
    sum->pgo.traces += given->traces;
}

struct pgo_caller pgo_take_caller(struct text *context)
{
    struct pgo_caller caller = {text_take_until(context, " @ ")};
    const char *colon = context->size ? text_find_last(caller.name, ":") : NULL;
    if (!colon)
        return caller;
    struct text place = text_between(colon + 1, text_end(caller.name));
    if (text_take_digits(&place, 10, &caller.line))
        caller.name = text_between(caller.name.data, colon);
    if (text_skip(&place, "."))
        text_take_digits(&place, 10, &caller.discriminator);
    return caller;
}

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

/* Gives the record's position plus 1. */
ALWAYS_INLINE uint32_t add_record(struct profile *sum, const struct pgo_record *record)
{
    size_t known = sum->pgo.records.count;
    struct pgo_record *own = table_intern(&sum->pgo.records, *record);
    if (sum->pgo.records.count == known) {
        own->last_input = MAX(own->last_input, record->last_input);
        if (own->key.kind == PGO_BITMAP)
            own->count |= record->count;
        else if (!figure_add(&own->count, record->count))
            profile_count(sum, function_of(&sum->pgo, own), &own->count, record->count);
    }
    return table_id(&sum->pgo.records, own) + 1;
}

void pgo_settle(struct profile *profile)
{
    struct pgo *pgo = &profile->pgo;
    AUTO_FREE uint32_t *ids = allocate(pgo->loose.count + 1, sizeof *ids);
    for (size_t i = 0; i < pgo->loose.count; i++) {
        struct pgo_record *record = &pgo->loose.items[i];
        record->key.parent = ids[record->key.parent];
        ids[i + 1] = add_record(profile, record);
    }
    free(pgo->loose.items);
    memset(&pgo->loose, 0, sizeof pgo->loose);
}

void pgo_add(struct profile *sum, const struct profile *part, const uint32_t *functions,
             const uint32_t *strings)
{
    const struct pgo *given = &part->pgo;
    const struct pgo_record *records = given->loose.items ?: given->records.items;
    size_t count = given->loose.count ?: given->records.count;
    pgo_settle(sum);
    AUTO_FREE uint32_t *ids = allocate(count + 1, sizeof *ids);
    for (size_t i = 0; i < count; i++) {
        struct pgo_record record = records[i];
        record.key.parent = ids[record.key.parent];
        record.key.function = functions[record.key.function];
        record.key.name = strings[record.key.name];
        record.key.place += record.key.kind == PGO_TRACE ? sum->pgo.traces : 0;
        record.last_input += sum->pgo.last_input + 1;
        ids[i + 1] = add_record(sum, &record);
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

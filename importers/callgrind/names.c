#include "importers/callgrind/names.h"

#include <inttypes.h>

bool names_read(struct names *names, enum name_table table, struct text text, struct name *name)
{
    struct abbreviation mentioned = {.key.table = table, .line = names->import->input->line};
    struct text rest = text = text_trim(text);
    *name = (struct name){0};
    if (!text_skip(&rest, "(") || !text_take_digits(&rest, 10, &mentioned.key.number) ||
        !text_skip(&rest, ")"))
        return import_name(names->import, text, &name->string);
    struct abbreviation *known = table_intern(&names->abbreviations, mentioned);
    if (rest.size && !import_name(names->import, text_trim(rest), &known->latest))
        return false;
    known->first = known->first ?: known->latest;
    name->string = known->latest;
    name->awaited = known->latest ? 0 : table_id(&names->abbreviations, known) + 1;
    return true;
}

struct text names_text(const struct names *names, struct name name)
{
    uint32_t string =
        name.awaited ? names->abbreviations.items[name.awaited - 1].first : name.string;
    return names->import->profile->strings.items[string].text;
}

bool names_fail_undefined(const struct names *names, struct name name)
{
    const struct abbreviation *missing = &names->abbreviations.items[name.awaited - 1];
    import_fail(names->import, "damaged profile: the name (%" PRIu64 ") is never defined",
                missing->key.number);
    names->import->error->line = missing->line;
    return false;
}

void names_free(struct names *names)
{
    table_free(&names->abbreviations);
}

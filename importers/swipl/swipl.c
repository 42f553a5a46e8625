#include "importers/swipl/swipl.h"

bool swipl_function(struct import *import, struct text symbol, uint32_t *function)
{
    struct named_function named = {.symbol = symbol, .name = symbol};
    if (!text_skip(&named.name, "user:") && !text_skip(&named.name, "system:")) {
        struct text rest = symbol;
        struct text module = text_take_while(&rest, "$_abcdefghijklmnopqrstuvwxyz" DIGITS);
        if (text_starts(rest, ":"))
            named.module = module;
    }
    return record_function(import, named, function);
}

void swipl_note_clock(struct import *import, struct text text)
{
    import->profile->header.clock = text_starts(text, "cpu")    ? "cpu"
                                    : text_starts(text, "wall") ? "wall"
                                                                : NULL;
}

static bool sniff(struct text head)
{
    return swipl_find_term(head) || text_find(head, SWIPL_JSON_MARKER) || swipl_has_heading(head);
}

/* profile/1 prints its table before the program can print the data, which says all that it says. */
static bool read_swipl(struct import *import)
{
    struct text whole;
    if (!report_whole(import, &whole))
        return false;
    if (swipl_find_term(whole))
        return swipl_read_terms(import, whole);
    return text_find(whole, SWIPL_JSON_MARKER) ? swipl_read_json(import, whole)
                                               : swipl_read_tables(import);
}

const struct importer swipl_importer = {
    .name = "swipl",
    .holds = "Prolog's ticks, calls, redos and exits",
    .recorded_by =
        "swipl -g 'profile(main),profile_data(D),print(D),nl' -t halt prog.pl > prog.prof",
    .traits = {.has_calls = true},
    .sniff = sniff,
    .read = read_swipl,
};

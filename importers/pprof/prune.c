#include "importers/pprof/prune.h"

/* pprof's own engine never backtracks. PCRE2 does, so the steps for one name are bounded. */
enum { MOST_STEPS = 100000 };

static pcre2_code *compile(struct text pattern)
{
    AUTO(buffer) whole = {0};
    buffer_add(&whole, "^(");
    buffer_add_text(&whole, pattern);
    buffer_add(&whole, ")$");
    int code;
    PCRE2_SIZE offset;
    return pcre2_compile((PCRE2_SPTR)whole.data, whole.size,
                         PCRE2_MATCH_INVALID_UTF | PCRE2_DOLLAR_ENDONLY, &code, &offset, NULL);
}

bool pprof_pruner_init(struct pprof_pruner *pruner, const struct pprof_index *index)
{
    struct text drop, keep;
    pruner->index = index;
    if (!pprof_string(index, index->whole, index->settings[PROFILE_DROP_FRAMES], &drop) ||
        !pprof_string(index, index->whole, index->settings[PROFILE_KEEP_FRAMES], &keep))
        return false;
    if (!drop.size)
        return true;
    pruner->match = memory_check(pcre2_match_data_create(1, NULL));
    pruner->limits = memory_check(pcre2_match_context_create(NULL));
    pcre2_set_match_limit(pruner->limits, MOST_STEPS);
    pruner->keep = keep.size ? compile(keep) : NULL;
    pruner->drop = pruner->keep || !keep.size ? compile(drop) : NULL;
    if (!pruner->drop)
        profile_warn(index->import->profile, 0,
                     "kept every frame, because drop_frames or keep_frames is not a valid regular "
                     "expression");
    return true;
}

void pprof_pruner_free(struct pprof_pruner *pruner)
{
    pcre2_code_free(pruner->drop);
    pcre2_code_free(pruner->keep);
    pcre2_match_data_free(pruner->match);
    pcre2_match_context_free(pruner->limits);
}

/* Patterns see a name without its parameters, and without the dot that PowerPC puts before it. */
static struct text simple_name(struct text name)
{
    text_skip(&name, ".");
    for (struct text rest = name; rest.size;) {
        if (text_skip(&rest, "(anonymous namespace)") || text_skip(&rest, "operator()"))
            continue;
        if (text_starts(rest, "("))
            return text_between(name.data, rest.data);
        rest = text_after(rest, 1);
    }
    return name;
}

static bool match(const struct pprof_pruner *pruner, const pcre2_code *pattern, struct text name,
                  bool *matches)
{
    int outcome = pattern ? pcre2_match(pattern, (PCRE2_SPTR)name.data, name.size, 0, 0,
                                        pruner->match, pruner->limits)
                          : PCRE2_ERROR_NOMATCH;
    *matches = outcome >= 0;
    return *matches || outcome == PCRE2_ERROR_NOMATCH ||
           import_fail(pruner->index->import,
                       "byte %td: drop_frames or keep_frames takes too long to match this name",
                       name.data - pruner->index->whole.data);
}

static bool judge_function(const struct pprof_pruner *pruner, struct pprof_part *function)
{
    uint64_t fields[FUNCTION_FIELDS];
    struct text name;
    bool is_dropped, is_kept;
    if (!pprof_integers(pruner->index, function->message, fields, FUNCTION_FIELDS) ||
        !pprof_string(pruner->index, function->message, fields[FUNCTION_NAME], &name) ||
        !match(pruner, pruner->drop, simple_name(name), &is_dropped) ||
        !match(pruner, pruner->keep, simple_name(name), &is_kept))
        return false;
    function->pruning = name.size && is_dropped && !is_kept ? PRUNING_WHOLE : PRUNING_NONE;
    return true;
}

/* Its lines come innermost first, so the last that matches decides. */
static bool judge_location(const struct pprof_pruner *pruner, struct pprof_part *location)
{
    uint32_t lines = 0, dropped = 0;
    for (struct text rest = location->message, line; pprof_take(&rest, LOCATION_LINE, &line);) {
        uint64_t fields[LINE_FIELDS];
        if (!pprof_integers(pruner->index, line, fields, LINE_FIELDS))
            return false;
        struct pprof_part *function =
            pprof_part(pruner->index, line, PROFILE_FUNCTION, fields[LINE_FUNCTION]);
        if (!function || (!function->pruning && !judge_function(pruner, function)))
            return false;
        lines++;
        if (function->pruning == PRUNING_WHOLE)
            dropped = lines;
    }
    location->pruning = !dropped ? PRUNING_NONE : dropped < lines ? PRUNING_INLINED : PRUNING_WHOLE;
    location->dropped_lines = dropped < lines ? dropped : 0;
    return true;
}

/* Matches at the root of a stack are passed over, or nothing would be left of it. */
bool pprof_prune(struct pprof_pruner *pruner, struct text message,
                 const struct pprof_sample *sample, size_t *dropped)
{
    bool has_caller = false;
    *dropped = 0;
    for (size_t i = pruner->drop ? sample->locations.count : 0; i-- > 0;) {
        struct pprof_part *location =
            pprof_part(pruner->index, message, PROFILE_LOCATION, sample->locations.items[i]);
        if (!location || (!location->pruning && !judge_location(pruner, location)))
            return false;
        if (has_caller && location->pruning != PRUNING_NONE) {
            *dropped = location->pruning == PRUNING_WHOLE ? i + 1 : i;
            break;
        }
        has_caller |= location->pruning == PRUNING_NONE;
    }
    return true;
}

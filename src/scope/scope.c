#include "scope/scope.h"

bool scope_drops_cost(const struct scope *scope)
{
    return scope->focus.list.count || scope->exclude.list.count || scope->labels.list.count;
}

bool scope_is_given(const struct scope *scope)
{
    return scope_drops_cost(scope) || scope->hide.list.count ||
           (scope->by && strcmp(scope->by, "function") != 0);
}

void scoping_begin(struct scoping *scoping, const struct scope *scope, struct grouping grouping,
                   struct context *context)
{
    *scoping = (struct scoping){context,
                                scope,
                                grouping,
                                .focus = patterns_new("focus", &scope->focus),
                                .exclude = patterns_new("exclude", &scope->exclude),
                                .hide = patterns_new("hide", &scope->hide),
                                .labels = patterns_new("label", &scope->labels)};
}

void scoping_free(struct scoping *scoping)
{
    patterns_free(&scoping->focus);
    patterns_free(&scoping->exclude);
    patterns_free(&scoping->hide);
    patterns_free(&scoping->labels);
}

unsigned scoping_parts(const struct scoping *scoping)
{
    return PART_STACKS | (grouping_is_by_place(scoping->grouping) ? PART_PLACES : 0);
}

bool scoping_sees_only_functions(const struct scoping *scoping)
{
    return !scoping->labels.count && scoping->grouping.by != BY_LABEL &&
           !grouping_is_by_place(scoping->grouping);
}

/* The first option that makes no sense without stacks, or NULL. */
static const char *option_for_stacks(const struct scoping *scoping)
{
    return scoping->hide.count && !scoping->is_hiding_by_default ? "--hide"
           : scoping->labels.count                               ? "--label"
           : scoping->grouping.by == BY_LABEL                    ? "--by label"
                                                                 : NULL;
}

static bool filters(const struct scoping *scoping)
{
    return scoping->focus.count || scoping->exclude.count || scoping->hide.count ||
           option_for_stacks(scoping);
}

static bool apply_to_functions(struct scoping *scoping, const struct run *run,
                               struct profile **profile, struct error *error)
{
    const struct format_traits *traits = &(*profile)->header.traits;
    bool needs_detail = traits->has_stacks ? filters(scoping) || scoping->grouping.by == BY_LINE
                                           : grouping_is_by_place(scoping->grouping);
    if (needs_detail && !run_require_detail(run, error))
        return false;
    if (option_for_stacks(scoping))
        return fail(error, "%s needs stacks, and this %s profile has none: %s",
                    option_for_stacks(scoping), run->format, run->name);
    scoping->lacks_binary |=
        needs_detail && places_belong_to_binary(*traits) && !(*profile)->place_spans.count;
    scope_drop_functions(scoping, *profile);
    if (scoping->grouping.by != BY_FUNCTION) {
        AUTO_PROFILE *whole = *profile;
        *profile = scope_group_functions(scoping, whole);
    }
    return true;
}

static bool has_label_key(const struct profile *profile, struct text key)
{
    FOR_EACH (frame, &profile->frames) {
        if (frame->key.thread && text_is(key, THREAD_LABEL))
            return true;
        FOR_EACH_LABEL (label, profile, frame->key.labels)
            if (text_is(key, profile_string(profile, label->name)))
                return true;
    }
    return false;
}

/* A run that was recorded without a label has an unknown cost under it, and not a cost of 0. */
static bool check_label_keys(const struct scoping *scoping, const struct run *run,
                             const struct profile *profile, struct error *error)
{
    FOR_EACH (pattern, &scoping->scope->labels.list)
        if (!has_label_key(profile, pattern_label_key(*pattern)))
            return fail(error, "--label '%s' matches nothing in %s, which has no label '%.*s'",
                        *pattern, run->name, TEXT_BRIEF(pattern_label_key(*pattern)));
    const char *key = scoping->grouping.label;
    return !key || has_label_key(profile, text_of(key)) ||
           fail(error, "--by label:%s matches nothing in %s, which has no such label", key,
                run->name);
}

static bool apply(struct scoping *scoping, const struct run *run, struct profile **profile,
                  struct error *error)
{
    if ((*profile)->frames.count == 1)
        return apply_to_functions(scoping, run, profile, error);
    if (!check_label_keys(scoping, run, *profile, error))
        return false;
    if (scoping->grouping.by == BY_LINE && !profile_has_lines_in_frames(*profile) &&
        profile_has_lines_in_blocks(*profile))
        return filters(scoping) ? fail(error,
                                       "%s has costs by line, but not the lines of its stacks: "
                                       "ingest it again, or give --by line alone",
                                       run->name)
                                : apply_to_functions(scoping, run, profile, error);
    AUTO_PROFILE *whole = *profile;
    *profile = scope_stacks(scoping, whole);
    return true;
}

/* In the metric, or with NULL in any. */
static bool has_cost(const struct profile *profile, const struct metric *metric)
{
    FOR_EACH (cost, &profile->costs[OF_FUNCTION])
        if ((!metric || &profile->metrics.items[cost->key.metric] == metric) &&
            (cost->self > 0 || cost->inclusive > 0))
            return true;
    return false;
}

bool scoping_apply(struct scoping *scoping, const struct run *run, const char *metric,
                   struct profile **profile, struct error *error)
{
    if (profile_is_empty(*profile))
        return true;
    metric = metric && profile_find_metric(*profile, metric) ? metric : NULL;
    if (!apply(scoping, run, profile, error) || !profile_check(*profile, error))
        return false;
    const struct metric *kept = metric ? profile_find_metric(*profile, metric) : NULL;
    if (metric && !kept)
        return fail(error, "%s has no stacks for the metric %s, so it cannot be narrowed",
                    run->name, metric);
    if (!same_string(scoping->metric, metric))
        scoping->metric = arena_string(&scoping->context->arena, metric);
    scoping->kept_any |= has_cost(*profile, kept);
    return true;
}

bool scoping_starts_over(struct scoping *scoping)
{
    if (!scoping->focus.has_tightened && !scoping->exclude.has_tightened &&
        !scoping->hide.has_tightened)
        return false;
    scoping->focus.has_tightened = scoping->exclude.has_tightened = false;
    scoping->hide.has_tightened = scoping->kept_any = scoping->grouped_any = false;
    return true;
}

static bool check_matches(struct scoping *scoping)
{
    struct patterns *const options[] = {&scoping->focus, &scoping->exclude, &scoping->hide,
                                        &scoping->labels};
    struct error *error = &scoping->context->error;
    for (size_t i = 0; i < COUNT_OF(options); i++) {
        if (patterns_settle(options[i], scoping->context))
            continue;
        if (options[i] != &scoping->labels && pattern_is_for_names(options[i]->texts[0]))
            scoping->unmatched = options[i]->texts[0];
        return false;
    }
    if (!scoping->kept_any)
        return fail(error,
                    "the scope matches nothing: no cost%s%s is left when all its options hold",
                    scoping->metric ? " in " : "", scoping->metric ?: "");
    if (scoping->grouping.by != BY_FUNCTION && !scoping->grouped_any)
        return fail(error, "--by %s matches nothing: no function or sample here has one%s",
                    scoping->scope->by,
                    scoping->lacks_binary ? "; BOLT's profiles get their lines from --binary" : "");
    return true;
}

bool scoping_finish(struct scoping *scoping)
{
    scoping->matches_nothing = !check_matches(scoping);
    return !scoping->matches_nothing;
}

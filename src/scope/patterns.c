#include "scope/patterns.h"

#include "profile/name_parts.h"
#include "profile/symbol.h"

#include <fnmatch.h>
#include <sys/param.h>

struct tried_function {
    struct tried_key {
        uint64_t symbol, name, module, file, kind; /* digests, but for the last */
    } key;
};

enum closeness { NO_MATCH, WITHOUT_OUTER_SCOPES, MATCH };

struct patterns patterns_new(const char *option, const struct words *texts)
{
    return (struct patterns){option, texts->list.items, texts->list.count,
                             allocate(texts->list.count, sizeof(uint8_t))};
}

void patterns_free(struct patterns *patterns)
{
    free(patterns->closest);
    table_free(&patterns->tried);
    free(patterns->outcomes.items);
}

/* A name such as operator[] or Go's f[...] is taken as it is, too. */
static bool matches(const char *glob, const char *text)
{
    return text && (!strcmp(glob, text) || !fnmatch(glob, text, FNM_NOESCAPE));
}

/* The whole path, or its end from any folder on. */
static bool matches_path(const char *glob, const char *path)
{
    while (path && !matches(glob, path)) {
        path = strchr(path, '/');
        path = path ? path + 1 : NULL;
    }
    return path;
}

/* All that a pattern is tried on. */
struct candidate {
    const char *symbol, *module, *file;
    struct buffer name, stable_name, bare_name, clean_file;
};

static void candidate_free(struct candidate *candidate)
{
    buffer_free(&candidate->name);
    buffer_free(&candidate->stable_name);
    buffer_free(&candidate->bare_name);
    buffer_free(&candidate->clean_file);
}

static void describe(struct candidate *candidate, const struct profile *profile, uint32_t function)
{
    const struct function_key *key = &profile->functions.items[function].key;
    candidate->symbol = profile_symbol(profile, function).data;
    candidate->module = profile_string(profile, key->module);
    candidate->file = profile_string(profile, profile->spans.items[key->span].key.file);
    path_clean(text_of(candidate->file), &candidate->clean_file);
    function_names(profile, function, &candidate->name, &candidate->stable_name);
    candidate->bare_name.size = 0;
    buffer_add_text(&candidate->bare_name, name_split(buffer_text(&candidate->stable_name)).bare);
}

bool pattern_is_for_names(const char *pattern)
{
    struct text rest = text_of(pattern);
    return !(text_skip(&rest, "file:") || text_skip(&rest, "module:")) ||
           text_starts(rest, ":"); /* as in file::open */
}

static bool matches_place(const char *pattern, struct candidate *candidate)
{
    const char *glob = strchr(pattern, ':') + 1;
    if (text_starts(text_of(pattern), "module:"))
        return matches_path(glob, candidate->module);
    return candidate->file && (matches_path(glob, candidate->file) ||
                               matches_path(glob, buffer_string(&candidate->clean_file)));
}

static enum closeness closeness(const char *pattern, struct candidate *candidate)
{
    if (!pattern_is_for_names(pattern))
        return matches_place(pattern, candidate) ? MATCH : NO_MATCH;
    const char *bare = buffer_string(&candidate->bare_name);
    if (matches(pattern, buffer_string(&candidate->name)) || matches(pattern, candidate->symbol) ||
        matches(pattern, buffer_string(&candidate->stable_name)) || matches(pattern, bare))
        return MATCH;
    for (struct text rest = text_of(bare); (rest = name_without_first_part(rest)).size;)
        if (matches(pattern, rest.data))
            return WITHOUT_OUTER_SCOPES;
    return NO_MATCH;
}

/* Takes each pattern's closest match in one more profile. */
static void learn(struct patterns *patterns, const uint8_t *closest)
{
    for (size_t i = 0; i < patterns->count && !patterns->is_settled; i++) {
        patterns->has_tightened |= patterns->closest[i] && closest[i] > patterns->closest[i];
        patterns->closest[i] = MAX(patterns->closest[i], closest[i]);
    }
}

static uint64_t digest_of(const struct profile *profile, uint32_t string)
{
    return string ? text_digest(profile->strings.items[string].text) : 0;
}

/* Its closeness to each pattern. Runs share most functions, and each is tried only once. */
static const uint8_t *try_function(struct patterns *patterns, const struct profile *profile,
                                   uint32_t function, struct candidate *candidate)
{
    const struct function *own = &profile->functions.items[function];
    struct tried_key key = {digest_of(profile, own->key.symbol), digest_of(profile, own->name),
                            digest_of(profile, own->key.module),
                            digest_of(profile, profile->spans.items[own->key.span].key.file),
                            own->key.kind};
    size_t first =
        table_intern_id(&patterns->tried, (struct tried_function){key}) * patterns->count;
    if (first == patterns->outcomes.count) {
        describe(candidate, profile, function);
        for (size_t i = 0; i < patterns->count; i++)
            vector_push(&patterns->outcomes, (uint8_t)closeness(patterns->texts[i], candidate));
    }
    return &patterns->outcomes.items[first];
}

bool *patterns_mark_functions(struct patterns *patterns, const struct profile *profile)
{
    size_t functions = profile->functions.count, count = patterns->count;
    AUTO_FREE uint8_t *found = allocate(functions * count, sizeof *found);
    AUTO_FREE uint8_t *closest = allocate(count, sizeof *closest);
    AUTO(candidate) candidate = {0};
    for (uint32_t function = 1; count && function < functions; function++) {
        const uint8_t *outcomes = try_function(patterns, profile, function, &candidate);
        for (size_t i = 0; i < count; i++) {
            found[function * count + i] = outcomes[i];
            closest[i] = MAX(closest[i], found[function * count + i]);
        }
    }
    learn(patterns, closest);
    bool *marks = allocate(functions, sizeof *marks);
    for (size_t at = 0; at < functions * count; at++)
        marks[at / count] |= found[at] != NO_MATCH && found[at] >= patterns->closest[at % count];
    return marks;
}

struct text pattern_label_key(const char *pattern)
{
    return (struct text){pattern, strcspn(pattern, "=")};
}

static bool has_label(const struct profile *profile, const struct frame_key *frame,
                      const char *pattern)
{
    struct text key = pattern_label_key(pattern);
    const char *glob = text_end(key) + 1;
    if (text_is(key, THREAD_LABEL) && matches(glob, profile_string(profile, frame->thread)))
        return true;
    FOR_EACH_LABEL (label, profile, frame->labels)
        if (text_is(key, profile_string(profile, label->name)) &&
            matches(glob, profile_string(profile, label->value) ?: ""))
            return true;
    return false;
}

bool patterns_match_labels(struct patterns *patterns, const struct profile *profile,
                           const struct frame_key *frame)
{
    bool all_keys = true;
    for (size_t i = 0; i < patterns->count; i++) {
        bool any_value = has_label(profile, frame, patterns->texts[i]);
        if (any_value)
            patterns->closest[i] = MATCH;
        for (size_t other = 0; other < patterns->count && !any_value; other++)
            any_value = text_equal(pattern_label_key(patterns->texts[i]),
                                   pattern_label_key(patterns->texts[other])) &&
                        has_label(profile, frame, patterns->texts[other]);
        all_keys &= any_value;
    }
    return all_keys;
}

bool patterns_settle(struct patterns *patterns, struct context *context)
{
    size_t unmatched = 0;
    for (size_t i = 0; i < patterns->count; i++)
        unmatched += patterns->closest[i] == NO_MATCH;
    patterns->is_settled = true;
    if (patterns->may_match_nothing)
        return true;
    if (unmatched && unmatched == patterns->count)
        return fail(&context->error, "--%s '%s' matches nothing%s", patterns->option,
                    patterns->texts[0], patterns->count > 1 ? ", and nor does any other" : "");
    for (size_t i = 0; i < patterns->count; i++)
        if (patterns->closest[i] == NO_MATCH)
            note(context, "warning: --%s '%s' matches nothing", patterns->option,
                 patterns->texts[i]);
    return true;
}

#include "profile/sum.h"

#include "profile/add.h"
#include "profile/conflict.h"
#include "profile/pgo.h"
#include "profile/reconcile.h"

const char *const conflict_policy_names[] = {"refuse", "newest", "hottest", NULL};

static bool other_binary(const struct profile *a, const struct profile *b)
{
    const char *one = header_build_id(&a->header), *other = header_build_id(&b->header);
    return one && other && strcmp(one, other) != 0;
}

/* Takes out of the sum the build that `part` agrees with, if there is one. */
static struct profile *take_build_for(struct sum *sum, const struct profile *part,
                                      struct error *error)
{
    for (size_t i = sum->builds.count; i-- > 0;) {
        struct profile *build = sum->builds.items[i];
        if ((sum->policy != CONFLICT_REFUSE && other_binary(build, part)) ||
            !conflict_check(build, part, error))
            continue;
        for (sum->builds.count--; i < sum->builds.count; i++)
            sum->builds.items[i] = sum->builds.items[i + 1];
        return build;
    }
    return NULL;
}

/* A profile without records adds nothing but its warnings: its header counts only if no other
 * comes. */
static void add_empty(struct profile **last, struct profile **part)
{
    profile_add_warnings(*last, *part);
    bool brings_first_header = (*part)->header.format && !(*last)->header.format;
    if (profile_is_empty(*part) && !brings_first_header)
        return;
    struct profile *empty = *last;
    *last = *part;
    *part = empty;
    (*last)->warnings.count = 0;
    profile_add_warnings(*last, empty);
}

static void blame_warnings(struct profile *build, size_t first, const char *path)
{
    for (size_t i = first; i < build->warnings.count; i++)
        build->warnings.items[i].path = arena_string(&build->arena, path);
}

/* In whichever order they come, the other profile leads a heap profile. A run has a call tree for
 * all its metrics or for none. */
static void put_heap_second(struct profile **first, struct profile **second)
{
    if (header_is_heap_beside(&(*first)->header, &(*second)->header)) {
        struct profile *heap = *first;
        *first = *second;
        *second = heap;
        profile_settle(*first);
    }
    if (header_is_heap_beside(&(*second)->header, &(*first)->header) &&
        (*first)->frames.count == 1 && (*second)->frames.count > 1) {
        profile_drop_frames(*second);
        profile_warn(*second, 0,
                     "left out the heap's call tree, because the %s profile beside it has no "
                     "stacks: for `tree`, --focus and --hide, give the heap a run of its own",
                     (*first)->header.format);
    }
}

bool sum_add(struct sum *sum, struct profile *given, const char *path, struct error *error)
{
    AUTO_PROFILE *part = given;
    if (!results_take(&sum->results, &part->results, error))
        return false;
    if (!sum->builds.count || profile_is_empty(*vector_last(&sum->builds)))
        profile_settle(part); /* it becomes the sum */
    if (!sum->builds.count) {
        vector_push(&sum->builds, profile_take(&part));
        return true;
    }
    struct profile **last = vector_last(&sum->builds);
    if (profile_is_empty(part) || profile_is_empty(*last)) {
        add_empty(last, &part);
        return true;
    }
    put_heap_second(last, &part);
    FOR_EACH (build, &sum->builds)
        if (!header_check(&(*build)->header, &part->header, error) ||
            !header_check_metrics(*build, part, error))
            return false;

    struct profile *build = take_build_for(sum, part, error);
    if (!build && sum->policy == CONFLICT_REFUSE)
        return fail_more(error, "; --on-conflict hottest (or newest) keeps one shape of it");
    vector_push(&sum->builds, build ?: profile_take(&part));
    if (!build)
        return true;

    size_t first_new = build->warnings.count + part->warnings.count;
    profile_add(build, part, NULL);
    blame_warnings(build, first_new, path);
    return profile_check(build, error);
}

struct profile *sum_add_header(struct sum *sum, const struct profile *part, bool has_records,
                               const char *path, struct error *error)
{
    if (!sum->builds.count)
        vector_push(&sum->builds, profile_new());
    struct profile *build = *vector_last(&sum->builds);
    profile_add_warnings(build, part);
    if (profile_is_empty(build) && (has_records || !build->header.format)) {
        build->header = header_copy(&part->header, &build->arena);
    } else if (has_records) {
        if (!header_check(&build->header, &part->header, error))
            return NULL;
        size_t first_new = build->warnings.count;
        header_add(build, &part->header);
        blame_warnings(build, first_new, path);
    }
    return build;
}

struct profile *sum_finish(struct sum *sum, struct error *error)
{
    AUTO_PROFILE *result = NULL;
    if (sum->builds.count > 1)
        result = reconcile(sum->builds.items, sum->builds.count, sum->policy);
    else
        result = sum->builds.count ? profile_take(&sum->builds.items[0]) : profile_new();
    result->results = sum->results;
    sum->results = (struct results){0};
    sum_free(sum);
    return results_tell_apart(&result->results, error) && pgo_finish(result, sum->policy, error) &&
                   profile_check(result, error)
               ? profile_take(&result)
               : NULL;
}

void sum_free(struct sum *sum)
{
    FOR_EACH (build, &sum->builds)
        profile_delete(*build);
    free(sum->builds.items);
    results_free(&sum->results);
    *sum = (struct sum){.policy = sum->policy};
}

#include "query/find_function.h"

#include "base/json.h"
#include "embedded.h"
#include "profile/symbol.h"

#include <ctype.h>
#include <inttypes.h>
#include <sys/param.h>

enum { MOST_LISTED = 20, MOST_COUNTED = 100000, MOST_SUGGESTED = 3, LONGEST_COMPARED = 64 };

/* The fewest edits, case aside, that make the pattern a part of the name. */
static size_t distance_to_part(struct text pattern, const char *name)
{
    size_t size = pattern.size < LONGEST_COMPARED ? pattern.size : LONGEST_COMPARED;
    size_t edits[LONGEST_COMPARED + 1], best = size;
    for (size_t i = 0; i <= size; i++)
        edits[i] = i;
    for (; *name; name++) {
        for (size_t i = 1, diagonal = 0; i <= size; i++) {
            size_t replaced = diagonal + (tolower((unsigned char)pattern.data[i - 1]) !=
                                          tolower((unsigned char)*name));
            size_t skipped = 1 + (edits[i] < edits[i - 1] ? edits[i] : edits[i - 1]);
            diagonal = edits[i];
            edits[i] = replaced < skipped ? replaced : skipped;
        }
        best = edits[size] < best ? edits[size] : best;
    }
    return best;
}

struct suggestion {
    const char *name;
    int64_t cost;
};

static void suggest(struct suggestion best[MOST_SUGGESTED], struct suggestion next)
{
    for (size_t i = 0; i < MOST_SUGGESTED && next.name && !same_string(best[i].name, next.name);
         i++) {
        if (best[i].name && best[i].cost >= next.cost)
            continue;
        struct suggestion displaced = best[i];
        best[i] = next;
        next = displaced;
    }
}

/* It looks in the whole of the last run, since a scope's own pattern may be the one at fault. */
bool fail_with_nearest_names(struct query *query, const char *pattern)
{
    const struct run *run = vector_last(&query->runs.list);
    struct error ignored;
    AUTO_PROFILE *stored = run->file ? NULL : store_read_run(run->store, run->id, 0, &ignored);
    const struct profile *profile = run->file ?: stored;
    struct suggestion best[MOST_SUGGESTED] = {0};
    AUTO(buffer) name = {0};
    size_t nearest = strlen(pattern) / 2;
    for (uint32_t id = 1;
         profile && run->metric && id < MIN(profile->functions.count, MOST_COUNTED); id++) {
        function_names(profile, id, &name, NULL);
        size_t distance = distance_to_part(text_of(pattern), buffer_string(&name));
        if (distance < nearest)
            memset(best, 0, sizeof best);
        if (distance > nearest)
            continue;
        nearest = distance;
        uint32_t metric = table_id(&profile->metrics, profile_find_metric(profile, run->metric));
        suggest(best, (struct suggestion){arena_string(query->arena, buffer_string(&name)),
                                          profile_cost(profile, OF_FUNCTION, id, metric).self});
    }
    for (size_t i = 0; i < MOST_SUGGESTED && best[i].name; i++)
        fail_more(query->error, "%s %.300s", i ? " or" : "; did you mean", best[i].name);
    return fail_more(query->error, "%s", best->name ? "?" : "");
}

static bool fail_with_matches(struct query *query, const char *pattern, const struct rows *matches)
{
    size_t count = (size_t)rows_integer(matches, 0, "matched");
    bool is_counted = count <= MOST_COUNTED;
    count = is_counted ? count : MOST_COUNTED;
    fail(query->error, "'%s' matches %s %zu functions: give the name or symbol of one", pattern,
         is_counted ? "these" : "over", count);
    for (size_t i = 0; i < rows_count(matches) && i < MOST_LISTED; i++) {
        const char *name = rows_string(matches, i, "name"),
                   *symbol = rows_string(matches, i, "symbol");
        note(query->context, "  %s%s%s", name, strcmp(name, symbol) ? "    symbol " : "",
             strcmp(name, symbol) ? symbol : "");
    }
    if (count > MOST_LISTED)
        note(query->context, "  and %s%zu more", is_counted ? "" : "over ", count - MOST_LISTED);
    return false;
}

static const char *location_of(struct query *query, const struct rows *matches)
{
    const char *file = rows_string(matches, 0, "file");
    int64_t line = rows_integer(matches, 0, "line");
    if (file && line)
        return arena_printf(query->arena, "%s:%" PRId64, file, line);
    return arena_string(query->arena, file ?: rows_string(matches, 0, "module"));
}

/* BOLT's functions have no module, so the key of one follows from its symbol, or from its name. */
static struct value likely_keys(struct query *query, const char *pattern, const struct runs *runs)
{
    FOR_EACH (run, &runs->list)
        if (run->format && run->places == PLACES_IN_SOURCE)
            return value_null();
    AUTO(buffer) name = {0};
    AUTO(buffer) stable_name = {0};
    AUTO(buffer) keys = {0};
    for (enum symbol_kind kind = SYMBOL_NONE; kind <= SYMBOL_LINKER; kind++) {
        symbol_names(text_of(pattern), kind, &name, &stable_name);
        json_push(&keys, value_integer(
                             stable_key_of(buffer_text(&name), buffer_text(&stable_name), NULL)));
    }
    return value_text(arena_string(query->arena, buffer_string(&keys)));
}

/* The search ends early if the matches are many, unless all so far are one function. */
static bool find_matches(struct query *query, struct runs *runs, const char *pattern,
                         struct rows *matches)
{
    struct parameter parameters[] = {{"enough", value_integer(MOST_COUNTED + 1)},
                                     {"runs", runs_ids(runs)},
                                     {"pattern", value_text(pattern)},
                                     {"keys", likely_keys(query, pattern, runs)},
                                     {"most", value_integer(MOST_LISTED)},
                                     {0}};
    return query_rows(query, query_find_function, parameters, matches) &&
           (rows_count(matches) <= MOST_COUNTED ||
            query_rows(query, query_find_function, parameters + 1, matches));
}

static bool describe(struct query *query, const char *pattern, const struct rows *matches,
                     struct value ids, struct found_function *found)
{
    if (rows_integer(matches, 0, "is_ambiguous"))
        return fail_with_matches(query, pattern, matches);
    struct arena *arena = query->arena;
    *found = (struct found_function){
        .ids = value_text(arena_string(arena, ids.text.data)),
        .name = arena_string(arena, rows_string(matches, 0, "name")),
        .symbol = arena_string(arena, rows_string(matches, 0, "symbol")),
        .stable_name = arena_string(arena, rows_string(matches, 0, "stable_name")),
        .location = location_of(query, matches),
        .count = rows_count(matches)};
    return true;
}

bool find_function(struct query *query, const char *pattern, struct found_function *found)
{
    AUTO(runs) runs = query_all_runs(query);
    AUTO(rows) matches = {0};
    AUTO(buffer) ids = {0};
    if (!find_matches(query, &runs, pattern, &matches))
        return false;
    if (!rows_count(&matches))
        return fail(query->error, "no function matches '%s' in %s%s", pattern,
                    runs_describe(&runs, query->arena),
                    query->is_narrowed ? ", within the scope" : "") ||
               (!query->is_narrowed && fail_with_nearest_names(query, pattern));
    for (size_t i = 0; i < rows_count(&matches); i++)
        json_push(&ids, rows_get(&matches, i, "id"));
    return describe(query, pattern, &matches, json_pushed(&ids), found);
}

bool find_merged_function(struct query *query, const char *pattern, struct found_function *found)
{
    AUTO(rows) merged = {0};
    return find_function(query, pattern, found) &&
           query_sums(query, query_merged_function, found->ids, NULL, &merged) &&
           describe(query, pattern, &merged, rows_get(&merged, 0, "ids"), found);
}

void answer_add_function(struct answer *answer, const struct found_function *found)
{
    struct rows *rows = &answer_add(answer, "function")->rows;
    rows_add_columns(rows, "name symbol stable_name location count");
    rows_add_row(rows, (struct value[]){value_text(found->name), value_text(found->symbol),
                                        value_text(found->stable_name), value_text(found->location),
                                        value_integer((int64_t)found->count)});
}

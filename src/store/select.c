#include "store/select.h"

#include "base/sort.h"
#include "base/table.h"
#include "base/timestamp.h"
#include "embedded.h"

#include <fnmatch.h>

/* One clause on its way to an answer. Arrays run parallel to `all`. */
struct search {
    struct store *store;
    struct runs all;
    bool *matched; /* by the term at hand */
    bool *chosen;  /* by every term so far */
    bool series_settled;
    struct arena arena;
    struct error *error;
};

static void search_free(struct search *search)
{
    runs_free(&search->all);
    arena_free(&search->arena);
}

static const char *string_of(struct search *search, struct text text)
{
    return arena_copy(&search->arena, text.data, text.size);
}

static bool parse_latest(struct text text, int64_t *back)
{
    *back = 0;
    return text_skip(&text, "latest") &&
           (!text.size || (text_skip(&text, "~") && text_to_count(text, back)));
}

/* The runs of one series, as positions in `all`. */
struct series {
    const struct run *all;
    const uint32_t *members;
    int64_t count;
};

static const struct run *member(struct series series, int64_t position)
{
    return &series.all[series.members[position]];
}

/* Where one end of a range falls in a series; possibly just outside it. */
static bool find_end(struct series series, struct text end, bool is_last, int64_t *position)
{
    int64_t back;
    *position = is_last ? series.count - 1 : 0;
    if (!end.size)
        return true;
    if (parse_latest(end, &back)) {
        *position = series.count - 1 - back;
        return true;
    }
    for (*position = 0; *position < series.count; ++*position)
        if (text_is(end, member(series, *position)->name))
            return true;

    time_t time;
    bool whole_day = end.size == strlen("2026-01-01");
    if (!timestamp_take(&end, &time) || end.size)
        return false;
    struct timestamp limit = timestamp_format(time + (!is_last    ? 0
                                                      : whole_day ? SECONDS_A_DAY
                                                                  : 1));
    for (*position = 0;
         *position < series.count && strcmp(member(series, *position)->taken_at, limit.text) < 0;)
        ++*position;
    *position -= is_last;
    return true;
}

static void match_in_series(struct search *search, struct series series, struct text what)
{
    int64_t first = 0, last = series.count - 1, back;
    const char *glob = NULL;
    if (text_find(what, "..")) {
        struct text start = text_take_until(&what, "..");
        if (!find_end(series, start, false, &first) || !find_end(series, what, true, &last))
            return;
    } else if (parse_latest(what, &back)) {
        first = last -= back;
    } else {
        glob = string_of(search, what);
    }
    for (int64_t i = first < 0 ? 0 : first; i <= last; i++)
        search->matched[series.members[i]] =
            !glob || !fnmatch(glob, member(series, i)->name, FNM_NOESCAPE);
}

static int compare_series(const void *context, uint32_t a, uint32_t b)
{
    const struct run *all = context;
    return strcmp(all[a].series, all[b].series) ?: COMPARE(a, b);
}

static void match_by_position(struct search *search, struct text what)
{
    const struct run *all = search->all.list.items;
    size_t count = search->all.list.count;
    AUTO_FREE uint32_t *order =
        sort_positions((struct ordering){count, all, .compare = compare_series});
    for (size_t first = 0, end = 0; first < count; first = end) {
        while (end < count && !strcmp(all[order[end]].series, all[order[first]].series))
            end++;
        match_in_series(search, (struct series){all, order + first, (int64_t)(end - first)}, what);
    }
}

struct weighted_run {
    int64_t key; /* its id */
    double weight;
};

static bool match_by_query(struct search *search, const char *sql,
                           const struct parameter *parameters)
{
    AUTO(rows) found = {0};
    if (!store_query(search->store, sql, parameters, &found, search->error))
        return false;
    TABLE(struct weighted_run) by_id = {0};
    for (size_t row = 0; row < rows_count(&found); row++)
        (void)table_intern(&by_id, (struct weighted_run){rows_integer(&found, row, "run_id"),
                                                         rows_real(&found, row, "weight")});
    FOR_EACH (run, &search->all.list) {
        const struct weighted_run *match = table_find(&by_id, run->id);
        search->matched[run - search->all.list.items] = match;
        run->weight *= match ? match->weight : 1;
    }
    table_free(&by_id);
    return true;
}

static bool match(struct search *search, struct text what)
{
    if (text_skip(&what, "@"))
        return match_by_query(search, sql_catalog_members,
                              PARAMETERS({"name", value_text(string_of(search, what))}));
    if (text_find(what, "=")) {
        const char *key = string_of(search, text_take_until(&what, "="));
        return match_by_query(
            search, sql_catalog_tagged,
            PARAMETERS({"key", value_text(key)}, {"value", value_text(string_of(search, what))}));
    }
    match_by_position(search, what);
    return true;
}

static bool matched_in(const struct search *search, const char *series)
{
    for (size_t i = 0; i < search->all.list.count; i++)
        if (search->matched[i] && same_string(search->all.list.items[i].series, series))
            return true;
    return false;
}

/* The series that a term names, taken from its start. A tag's value may hold slashes of its own. */
static struct text take_series(struct text *term)
{
    struct text rest = *term, series = text_take_until(&rest, "/");
    if (series.size == term->size || text_find(series, "="))
        return text_of("");
    *term = rest;
    return series;
}

static bool apply_term(struct search *search, struct text term, struct select_options options)
{
    struct text named = take_series(&term);
    const char *series = named.size ? string_of(search, named) : options.series;
    if (named.size && options.only && !fnmatch(series, options.only, FNM_NOESCAPE))
        series = options.only;
    bool is_set = text_starts(term, "@");
    memset(search->matched, 0, search->all.list.count * sizeof *search->matched);
    if (!match(search, term))
        return false;
    /* A set says which runs it means, so a baseline from another series needs no prefix. */
    if (is_set && !named.size && !matched_in(search, series))
        series = NULL;
    search->series_settled |= series || is_set;
    for (size_t i = 0; i < search->all.list.count; i++)
        search->chosen[i] &=
            search->matched[i] &&
            (!series || !fnmatch(series, search->all.list.items[i].series, FNM_NOESCAPE));
    return true;
}

static bool check_one_series(const struct search *search, struct text clause)
{
    const struct run *all = search->all.list.items;
    size_t count = search->all.list.count, found = 0;
    AUTO_FREE uint32_t *order =
        sort_positions((struct ordering){count, all, .compare = compare_series});
    const char *last = NULL;
    fail(search->error,
         "'%.*s' matches runs of several series. Write SERIES/%.*s or give --series, with one of:",
         TEXT_BRIEF(clause), TEXT_BRIEF(clause));
    for (size_t i = 0; i < count; i++)
        if (search->chosen[order[i]] && !same_string(last, all[order[i]].series))
            fail_more(search->error, "%s %s", found++ ? "," : "", last = all[order[i]].series);
    return found <= 1;
}

/* Adds the chosen runs, and keeps the whole list in the order of `all`. */
static bool unite(const struct search *search, struct runs *runs)
{
    struct runs united = {0};
    bool any = false;
    for (size_t i = 0, old = 0; i < search->all.list.count; i++) {
        const struct run *run = &search->all.list.items[i];
        any |= search->chosen[i];
        if (old < runs->list.count && runs->list.items[old].id == run->id)
            runs_add(&united, runs->list.items[old++]);
        else if (search->chosen[i])
            runs_add(&united, *run);
    }
    runs_free(runs);
    *runs = united;
    return any;
}

static bool is_series(const struct search *search, struct text name)
{
    FOR_EACH (run, &search->all.list)
        if (text_is(name, run->series))
            return true;
    return false;
}

static void explain_no_match(const struct search *search, struct text clause, const char *series)
{
    fail(search->error, "no run matches '%.*s'%s%s", TEXT_BRIEF(clause),
         series ? " in the series " : "", series ?: "");
    text_drop(&clause, "/");
    if (is_series(search, clause))
        fail_more(search->error, "; for that series, write %.*s/latest or '%.*s/*'",
                  TEXT_BRIEF(clause), TEXT_BRIEF(clause));
    else if (text_starts(clause, "@"))
        fail_more(search->error, "; `profdb set` lists the sets");
    else
        fail_more(search->error, "; `profdb runs` lists them");
}

enum select_outcome store_select(struct store *store, struct text clause,
                                 struct select_options options, struct runs *runs,
                                 struct error *error)
{
    AUTO(search) search = {.store = store, .series_settled = options.any_series, .error = error};
    if (!store_list_runs(store, NULL, NULL, &search.all, error))
        return SELECT_FAILED;
    size_t count = search.all.list.count;
    search.matched = arena_allocate(&search.arena, count * sizeof(bool));
    search.chosen =
        memset(arena_allocate(&search.arena, count * sizeof(bool)), true, count * sizeof(bool));

    /* A series that one term names holds for the others too. */
    for (struct text rest = clause; rest.size;) {
        struct text term = text_take_until(&rest, "&");
        if (take_series(&term).size)
            options.series = NULL;
    }
    struct text rest = clause;
    do {
        if (!apply_term(&search, text_take_until(&rest, "&"), options))
            return SELECT_FAILED;
    } while (rest.size);

    if (!search.series_settled && !check_one_series(&search, clause))
        return SELECT_FAILED;
    if (unite(&search, runs))
        return SELECT_FOUND;
    explain_no_match(&search, clause, options.series);
    return SELECT_NOTHING;
}

bool select_check_parts(const char *text, struct error *error)
{
    for (const char *part = text;; part++) {
        size_t size = strcspn(part, ",&");
        if (!size)
            return fail(error, "'%s' names no runs: it is empty, or a , or & has nothing beside it",
                        text);
        part += size;
        if (!*part)
            return true;
    }
}

bool store_select_all(struct store *store, const char *text, struct select_options options,
                      struct runs *runs, struct error *error)
{
    if (!select_check_parts(text, error))
        return false;
    for (struct text rest = text_of(text); rest.size;)
        if (store_select(store, text_take_until(&rest, ","), options, runs, error) != SELECT_FOUND)
            return false;
    return true;
}

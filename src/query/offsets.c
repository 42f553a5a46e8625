#include "query/offsets.h"

#include "embedded.h"
#include "store/sums.h"

#define REMEDY                                                                                     \
    "Offsets belong to one binary, so in a sum they would point at the wrong code. Export one "    \
    "build, record YAML, or give --force"

static size_t count_with_offsets(const struct runs *runs)
{
    size_t count = 0;
    FOR_EACH (run, &runs->list)
        count += run->places == PLACES_ARE_OFFSETS;
    return count;
}

static bool find_other_code(struct query *query, struct sums sums, struct rows *others)
{
    return count_with_offsets(sums.runs) + (sums.base ? count_with_offsets(sums.base) : 0) < 2 ||
           store_query_sums(query->store, sums, query_other_code, NULL, others, query->error);
}

bool offsets_check_one_binary(struct query *query)
{
    AUTO(rows) builds = {0};
    AUTO(rows) others = {0};
    if (!query_sums(query, sql_sums_other_build, value_null(), NULL, &builds))
        return false;
    if (rows_count(&builds))
        return fail(query->error, "%s is of build %s and %s of build %s. " REMEDY,
                    rows_string(&builds, 0, "run"), rows_string(&builds, 0, "build"),
                    rows_string(&builds, 0, "other_run"), rows_string(&builds, 0, "other_build"));
    if (!find_other_code(query, (struct sums){&query->runs, NULL, value_null()}, &others))
        return false;
    return !rows_count(&others) ||
           fail(query->error,
                "%s and %s are of different binaries: %.200s is hot in both, at other "
                "offsets. " REMEDY,
                rows_string(&others, 0, "run"), rows_string(&others, 0, "newest_run"),
                rows_string(&others, 0, "function"));
}

static bool keep_newest_code(struct query *query, const struct runs *side, struct value functions,
                             struct runs *kept)
{
    AUTO(rows) others = {0};
    if (!find_other_code(query, (struct sums){side, NULL, functions}, &others))
        return false;
    FOR_EACH (run, &side->list) {
        bool is_other = false;
        for (size_t row = 0; row < rows_count(&others); row++)
            is_other |= rows_integer(&others, row, "run_id") == run->id;
        if (!is_other)
            runs_add(kept, *run);
    }
    return true;
}

bool same_code_find(struct query *query, struct value functions, struct same_code *code)
{
    AUTO(rows) others = {0};
    if (!keep_newest_code(query, &query->runs, functions, &code->runs) ||
        !keep_newest_code(query, &query->base, functions, &code->base) ||
        (code->base.list.count &&
         !find_other_code(query, (struct sums){&code->runs, &code->base, functions}, &others)))
        return false;
    code->left_out = query->runs.list.count - code->runs.list.count + query->base.list.count -
                     code->base.list.count;
    code->sides_differ = rows_count(&others);
    return true;
}

void same_code_note(struct query *query, const struct same_code *code, const char *function)
{
    if (code->left_out)
        note(query->context,
             "note: blocks and edges leave out %zu older run%s, in which %s is other code",
             code->left_out, plural(code->left_out), function);
    if (code->sides_differ)
        note(query->context,
             "note: %s is other code on the two sides, so each side's offsets are listed apart. "
             "To compare its lines, ingest with --binary; for its blocks, record YAML",
             function);
}

bool same_code_sums(struct query *query, const struct same_code *code, const char *sql,
                    struct value functions, const struct parameter *more, struct rows *rows)
{
    AUTO_FREE struct parameter *all =
        parameters_join(more, PARAMETERS({"metric", value_text(query->metric)},
                                         {"other_code", value_integer(code->sides_differ)}));
    return store_query_sums(query->store, (struct sums){&code->runs, &code->base, functions}, sql,
                            all, rows, query->error);
}

void same_code_free(struct same_code *code)
{
    runs_free(&code->runs);
    runs_free(&code->base);
}

#include "store/sums.h"

#include "base/json.h"
#include "embedded.h"
#include "store/archive.h"

static bool lay_tables(struct store *store, struct error *error)
{
    AUTO(rows) found = {0};
    if (!store_query(store, sql_sums_is_laid, PARAMETERS({"table", value_text("selection")}),
                     &found, error))
        return false;
    if (rows_count(&found))
        return true;
    bool ok = store_query(store, sql_sums_lay, NULL, &found, error);
    for (size_t row = 0; ok && row < rows_count(&found); row++)
        ok = store_query(store, rows_string(&found, row, "sql"), NULL, NULL, error);
    return ok;
}

static void put_set(struct buffer *sets, struct buffer *ids, const char *name,
                    const struct runs *runs)
{
    double weight = runs_weight(runs);
    json_open(sets, name, '[');
    FOR_EACH (run, &runs->list) {
        json_push(ids, value_integer(run->id));
        json_open(sets, NULL, '[');
        json_put(sets, NULL, value_integer(run->id));
        json_put(sets, NULL, value_real(run->weight));
        json_put(sets, NULL, value_real(run->weight / weight));
        json_close(sets, ']');
    }
    json_close(sets, ']');
}

bool store_query_sums(struct store *store, struct sums sums, const char *sql,
                      const struct parameter *more, struct rows *rows, struct error *error)
{
    AUTO(buffer) sets = {0};
    AUTO(buffer) ids = {0};
    json_open(&sets, NULL, '{');
    put_set(&sets, &ids, "runs", sums.runs);
    if (sums.base)
        put_set(&sets, &ids, "base", sums.base);
    json_close(&sets, '}');
    AUTO_FREE struct parameter *parameters =
        parameters_join(more, PARAMETERS({"set", value_text("runs")}, {"base", value_text("base")},
                                         {"functions", sums.functions}));
    return lay_tables(store, error) && store_expect_archived(store, json_pushed(&ids), error) &&
           store_query(store, sql_sums_bind,
                       PARAMETERS({"sets", value_text(buffer_string(&sets))},
                                  {"functions", sums.functions}),
                       NULL, error) &&
           store_query(store, sql, parameters, rows, error);
}

/* The control flow of the report's functions. */
#include "embedded.h"
#include "report/data.h"

#include <inttypes.h>

enum { MOST_PLACES = 40 };

/* Runs one of the commands' queries for one function. */
static bool ask_about(struct report_data *data, const char *sql, struct value runs,
                      int64_t function, struct rows *rows)
{
    char functions[32];
    snprintf(functions, sizeof functions, "[%" PRId64 "]", function);
    return store_query(data->store, sql,
                       PARAMETERS({"runs", runs}, {"weights", data->weights},
                                  {"metric", data->metric}, {"functions", value_text(functions)}),
                       rows, data->error);
}

bool data_add_flows(struct report_data *data)
{
    AUTO(rows) rows = {0};
    if (data->query->runs.list.items[0].places == PLACES_IN_SOURCE)
        return true;
    data_key(data, "flows");
    buffer_add(&data->json, "{");
    for (size_t i = 0; i < data->functions.count && i < data->room / 4; i++) {
        int64_t function = data->functions.items[i].key;
        buffer_printf(&data->json, "%s\"%" PRId64 "\":{\"blocks\":", i ? "," : "", function);
        if (!ask_about(data, query_show_blocks, data->runs, function, &rows))
            return false;
        data_rows(data, &rows, "place count instructions", MOST_PLACES);
        buffer_add(&data->json, ",\"edges\":");
        if (!ask_about(data, query_show_edges, data->runs, function, &rows))
            return false;
        data_rows(data, &rows, "kind from_place to_place count mispredicts",
                  2 * (size_t)MOST_PLACES);
        buffer_add(&data->json, "}");
    }
    buffer_add(&data->json, "}");
    return true;
}

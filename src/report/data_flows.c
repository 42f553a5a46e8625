/* The control flow of the report's functions. */
#include "base/json.h"
#include "report/data.h"
#include "report/flow.h"

#include <inttypes.h>

static bool add_flow(struct report_data *data, const struct baseline *baseline, int64_t function)
{
    AUTO(flow) flow = {0};
    AUTO(rows) facts = {0};
    if (!flow_find(data->query, baseline, function, &flow))
        return false;
    rows_put(&facts, "new_runs", value_integer((int64_t)data->query->runs.list.count));
    rows_put(&facts, "base_runs", value_integer((int64_t)data->query->base.list.count));
    rows_put(&facts, "scale", flow.is_compared ? value_real(baseline->scale) : value_null());
    rows_put(&facts, "other_runs", rows_get(&flow.places, 0, "other_runs"));
    rows_put(&facts, "has_changed", rows_get(&flow.places, 0, "has_changed"));
    rows_put(&facts, "places_left_out", value_integer((int64_t)flow.places_left_out));
    rows_put(&facts, "arcs_left_out", value_integer((int64_t)flow.arcs_left_out));
    rows_put(&facts, "has_blocks",
             value_integer(data->query->runs.list.items[0].places == PLACES_ARE_BLOCKS));
    buffer_add(&data->json, "{\"facts\":");
    json_add_row(&data->json, &facts, 0);
    buffer_add(&data->json, ",\"places\":");
    data_rows(data, &flow.places,
              flow.is_compared ? "place count instructions before after delta_pct"
                               : "place count instructions",
              SIZE_MAX);
    buffer_add(&data->json, ",\"arcs\":");
    data_rows(data, &flow.arcs,
              flow.is_compared ? "place to_place count mispredict_pct before after delta_pct"
                               : "place to_place count mispredict_pct",
              SIZE_MAX);
    buffer_add(&data->json, "}");
    return true;
}

bool data_add_flows(struct report_data *data)
{
    if (data->query->runs.list.items[0].places == PLACES_IN_SOURCE)
        return true;
    const struct baseline *baseline = data_baseline(data);
    if (!baseline)
        return false;
    data_key(data, "flows");
    buffer_add(&data->json, "{");
    for (size_t i = 0; i < data->functions.count && i < data->room / 4; i++) {
        int64_t function = data->functions.items[i].key;
        buffer_printf(&data->json, "%s\"%" PRId64 "\":", i ? "," : "", function);
        if (!add_flow(data, baseline, function))
            return false;
    }
    buffer_add(&data->json, "}");
    return true;
}

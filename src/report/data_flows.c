/* The control flow of the report's functions. */
#include "base/json.h"
#include "report/data.h"
#include "report/flow.h"

static bool add_flow(struct report_data *data, const struct baseline *baseline, int64_t function)
{
    AUTO(flow) flow = {0};
    struct buffer *json = &data->json;
    if (!flow_find(data->query, baseline, function, &flow))
        return false;
    json_open(json, data_id_key(data, function), '{');
    json_open(json, "facts", '{');
    json_put(json, "new_runs", value_count(data->query->runs.list.count));
    json_put(json, "base_runs", value_count(data->query->base.list.count));
    json_put(json, "scale", flow.is_compared ? value_real(baseline->scale) : value_null());
    json_put(json, "other_runs", value_count(flow.other_runs));
    json_put(json, "has_changed", rows_get(&flow.places, 0, "has_changed"));
    json_put(json, "places_left_out", value_count(flow.places_left_out));
    json_put(json, "arcs_left_out", value_count(flow.arcs_left_out));
    json_put(json, "has_blocks",
             value_integer(data->query->runs.list.items[0].places == PLACES_ARE_BLOCKS));
    json_close(json, '}');
    data_rows(data, "places", &flow.places,
              flow.is_compared ? "place count instructions before after delta_pct"
                               : "place count instructions",
              SIZE_MAX);
    data_rows(data, "arcs", &flow.arcs,
              flow.is_compared ? "place to_place count mispredict_pct before after delta_pct"
                               : "place to_place count mispredict_pct",
              SIZE_MAX);
    json_close(&data->json, '}');
    return true;
}

bool data_add_flows(struct report_data *data)
{
    if (data->query->runs.list.items[0].places == PLACES_IN_SOURCE)
        return true;
    const struct baseline *baseline = data_baseline(data);
    if (!baseline || !lineage_settle_sides(data->query))
        return false;
    json_open(&data->json, "flows", '{');
    for (size_t i = 0; i < data->functions.count && i < data->room / 4; i++)
        if (!add_flow(data, baseline, data->functions.items[i].key))
            return false;
    json_close(&data->json, '}');
    return true;
}

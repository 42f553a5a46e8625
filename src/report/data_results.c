/* The results that runs hold beside their profiles. */
#include "embedded.h"
#include "report/data.h"

enum { RESULTS_FOR_EACH_FUNCTION = 20 };

bool data_add_results(struct report_data *data, const char *key, size_t nights)
{
    const struct runs *runs = &data->query->runs;
    AUTO(rows) all = {0};
    for (size_t i = runs->list.count; i--;) {
        const struct run *run = &runs->list.items[i];
        AUTO(rows) own = {0};
        if (!store_query(
                run->store, sql_report_results,
                PARAMETERS({"run", value_integer(run->id)}, {"nights", value_count(nights)}), &own,
                data->error))
            return false;
        rows_append(&all, &own);
    }
    data_rows(data, key, &all, "run benchmark measure unit value low high repeats",
              data->room * RESULTS_FOR_EACH_FUNCTION);
    return true;
}

/* Storing a run's results, after those that it has. */
#include "base/json.h"
#include "embedded.h"
#include "store/write_records.h"

#include <math.h>

static bool write_result(const struct writer *writer, const struct result *result)
{
    AUTO(buffer) values = {0};
    AUTO(rows) other = {0};
    FOR_EACH (value, &result->repeats)
        json_push(&values, value_real(*value));
    const struct parameter *parameters =
        PARAMETERS({"run", writer->run}, {"benchmark", value_text(result->benchmark)},
                   {"measure", value_text(result->measure)}, {"unit", value_text(result->unit)},
                   {"values", json_pushed(&values)});
    if (isnan(usual_allowance(result->measure)) && /* the others have but one unit */
        !store_query(writer->store, sql_write_other_unit_of_result, parameters, &other,
                     writer->error))
        return false;
    if (rows_count(&other))
        return fail(writer->error, "%.200s is in %.200s here, but the run %.200s has it in %.200s",
                    result->measure, result->unit, rows_string(&other, 0, "run"),
                    rows_string(&other, 0, "unit"));
    return store_query(writer->store, sql_write_result, parameters, NULL, writer->error);
}

bool write_results(const struct writer *writer)
{
    const struct results *results = &writer->profile->results;
    FOR_EACH (result, &results->list)
        if (!write_result(writer, result))
            return false;
    return results->work == 0 ||
           store_query(writer->store, sql_write_work,
                       PARAMETERS({"run", writer->run}, {"work", value_real(results->work)}), NULL,
                       writer->error);
}

/* Storing a run's results, after those that it has. */
#include "base/json.h"
#include "embedded.h"
#include "store/write_records.h"

#include <math.h>

bool store_check_result(struct store *store, int64_t run, const struct result *result,
                        struct error *error)
{
    AUTO(rows) other = {0};
    if (isnan(usual_allowance(result->measure)) && /* the others have but one unit */
        !store_query(store, sql_write_other_unit_of_result,
                     PARAMETERS({"run", value_integer(run)},
                                {"benchmark", value_text(result->benchmark)},
                                {"measure", value_text(result->measure)},
                                {"unit", value_text(result->unit)}),
                     &other, error))
        return false;
    return !rows_count(&other) ||
           fail(error, "%.200s is in %.200s here, but the run %.200s has it in %.200s",
                result->measure, result->unit, rows_string(&other, 0, "run"),
                rows_string(&other, 0, "unit"));
}

static bool write_result(const struct writer *writer, const struct result *result)
{
    AUTO(buffer) values = {0};
    FOR_EACH (value, &result->repeats)
        json_push(&values, value_real(*value));
    const struct parameter *parameters =
        PARAMETERS({"run", writer->run}, {"benchmark", value_text(result->benchmark)},
                   {"measure", value_text(result->measure)}, {"unit", value_text(result->unit)},
                   {"values", json_pushed(&values)});
    return store_check_result(writer->store, writer->run.integer, result, writer->error) &&
           store_query(writer->store, sql_write_result, parameters, NULL, writer->error);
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

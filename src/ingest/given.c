#include "ingest/given.h"

static bool add_results(const struct ingest_request *request, struct results *results,
                        struct error *error)
{
    results->work = request->work > 0 ? request->work : 0;
    FOR_EACH (value, &request->values.list)
        if (!results_add_text(results, *value, error))
            return false;
    return true;
}

bool given_check(const struct ingest_request *request, struct error *error)
{
    AUTO(results) results = {0};
    struct error why = {0};
    if (!request->paths->list.count && !request->values.list.count)
        return fail_usage(error, "give a PATH, or --value for a run of results alone");
    return add_results(request, &results, &why) || fail_usage(error, "--value: %s", why.cause);
}

bool given_add(const struct ingest_request *request, const struct input_files *held,
               struct reading *reading, struct error *error)
{
    AUTO(buffer) text = {0};
    FOR_EACH (value, &request->values.list)
        buffer_printf(&text, "--value %s\n", *value);
    if (request->work > 0)
        buffer_printf(&text, "--work %.17g\n", request->work);
    if (!text.size)
        return true;
    /* Each shard that is appended may well have the same figures as the last. */
    for (size_t i = 0; request->append && i < request->paths->list.count; i++)
        buffer_printf(&text, "%s\n", request->paths->list.items[i]);
    struct receipt receipt = {0};
    receipt.on_disk = receipt.decoded = fingerprint_of(buffer_text(&text));
    FOR_EACH (input, &held->list) {
        if (same_fingerprint(&input->receipt.on_disk, &receipt.on_disk)) {
            vector_push(&reading->already_held, GIVEN_PATH);
            return true;
        }
    }
    input_files_add(&reading->sources, GIVEN_PATH, &receipt);
    return add_results(request, &reading->profile->results, error);
}

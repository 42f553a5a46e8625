/* hyperfine's --export-json. Only `times` is of one run of one command: `user` and `system` are
 * means, and `memory_usage_byte` is the most that any run so far has used. */
#include "importers/harness/harness.h"

static bool check_exit_codes(struct import *import, struct text command, const struct json *codes)
{
    if (!json_is(codes, JSON_ARRAY))
        return true;
    JSON_FOR_EACH (code, codes) {
        if (json_is(code, JSON_NULL))
            return import_fail(import, "the command `%.*s` was killed", TEXT_BRIEF(command));
        if (harness_number(code) != 0)
            return import_fail(import, "the command `%.*s` failed with exit status %.0f",
                               TEXT_BRIEF(command), harness_number(code));
    }
    return true;
}

static bool on_command(const struct json *result, void *context)
{
    struct harness *harness = context;
    struct text command;
    const struct json *times;
    if (!json_text(harness->import, result, "command", &command) ||
        !json_member(harness->import, result, "times", JSON_ARRAY, &times) ||
        !check_exit_codes(harness->import, command, json_get(result, "exit_codes")))
        return false;
    AUTO(buffer) parameters = {0};
    harness_add_parameters(&parameters, json_get(result, "parameters"));
    harness_begin(harness, command, buffer_text(&parameters));
    JSON_FOR_EACH (time, times)
        harness_add(harness, "wall", text_of("s"), harness_number(time));
    return true;
}

static bool read_hyperfine(struct import *import)
{
    AUTO(harness) harness = {import};
    return harness_read_json(&harness, (struct json_stream){"results", 1, on_command, &harness});
}

static bool sniff(struct text head)
{
    head = json_file_after_output(head);
    return json_file_has_key(head, "\"results\"") && json_file_has_key(head, "\"command\"") &&
           json_file_has_key(head, "\"times\"");
}

const struct importer hyperfine_importer = {
    .name = "hyperfine",
    .holds = "Results: the time of commands",
    .recorded_by = "hyperfine --export-json bench.json ./prog",
    .is_harness = true,
    .sniff = sniff,
    .read = read_hyperfine,
};

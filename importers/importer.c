#include "importers/importer.h"

#include "base/bounds.h"

bool import_fail(struct import *import, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    fail_at_line(import->error, import->input->line, format, arguments);
    va_end(arguments);
    return false;
}

bool import_name(struct import *import, struct text name, uint32_t *string)
{
    if (name.size > LIMIT_NAME_MIB * MEBIBYTE)
        return import_fail(import, "a name is longer than the limit of %d MiB", LIMIT_NAME_MIB);
    size_t known = import->profile->strings.count;
    *string = profile_intern(import->profile, name);
    if (*string == known && memchr(name.data, '\0', name.size))
        return import_fail(import, "a name holds a NUL byte");
    return true;
}

bool import_result(struct import *import, struct repeat repeat)
{
    if (results_add(&import->profile->results, repeat, import->error))
        return true;
    import->error->line = import->input->line;
    return false;
}

bool import_check(struct import *import)
{
    if (profile_check(import->profile, import->error))
        return true;
    import->error->line = import->input->line;
    return false;
}

/* Every function has a cost in the metric that ranks it, if only an unknown one, and a total that
 * the tool does not report is that of the self costs. */
static void complete(struct profile *profile)
{
    profile_list_all_functions(profile);
    FOR_EACH (metric, &profile->metrics)
        metric->ranked_by =
            metric->ranked_by ?: profile_intern(profile, text_of(profile->header.metric));
    AUTO_FREE bool *reported = allocate(profile->metrics.count, sizeof *reported);
    FOR_EACH (metric, &profile->metrics)
        reported[table_id(&profile->metrics, metric)] = metric->total != UNKNOWN;
    FOR_EACH (cost, &profile->costs[OF_FUNCTION])
        if (!reported[cost->key.metric])
            profile_add_total(profile, cost->key.metric, cost->self, UNKNOWN);
}

bool import_next_profile(struct import *import)
{
    struct profile *profile = import->profile;
    profile_settle(profile);
    complete(profile);
    if (!import_check(import))
        return false;
    import->profile = profile_new();
    import->profile->header.format = arena_string(&import->profile->arena, profile->header.format);
    import->profile->header.traits = profile->header.traits;
    if (sum_add(import->earlier, profile, NULL, import->error))
        return true;
    import->error->line = import->input->line;
    return false;
}

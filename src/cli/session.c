#include "cli/session.h"

#include "cli/messages.h"
#include "embedded.h"

#include <sys/stat.h>

const char *const format_names[] = {"table", "csv", "json", "markdown", NULL};

void session_free(struct session *session)
{
    session_close(session);
    words_free(&session->operands);
    arena_free(&session->arena);
}

bool session_misuse(struct session *session, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    fail_at_line(&session->error, 0, format, arguments);
    va_end(arguments);
    return session_misused(session);
}

size_t session_limit(const struct session *session, size_t screenful)
{
    if (session->limit == NO_LIMIT_GIVEN && session_prints_for_people(session))
        return screenful;
    return session->limit > 0 ? (size_t)session->limit : SIZE_MAX;
}

static void say_waiting(const char *path)
{
    say("waiting for another process to finish with %s", path);
}

bool session_open(struct session *session, enum store_access access)
{
    session_close(session);
    session->store =
        store_open(session->path, (struct store_options){access, say_waiting}, &session->error);
    return session->store;
}

void session_close(struct session *session)
{
    store_close(session->store);
    session->store = NULL;
}

bool session_query(struct session *session, const char *sql, const struct parameter *parameters,
                   struct rows *rows)
{
    return store_query(session->store, sql, parameters, rows, &session->error);
}

bool session_finish(struct session *session)
{
    return store_finish(session->store, &session->error);
}

static bool choose_own_metric(struct session *session, const struct runs *runs)
{
    const struct run *first = NULL;
    FOR_EACH (run, &runs->list) {
        if (!run->metric)
            continue;
        first = first ?: run;
        if (!same_string(run->format, first->format) || !same_string(run->metric, first->metric))
            return fail(&session->error,
                        "%s is %s, ranked by %s, but %s is %s, ranked by %s: name a metric that "
                        "both have with --metric",
                        first->name, first->format, first->metric, run->name, run->format,
                        run->metric);
    }
    if (!first)
        return fail(&session->error, "%s: nothing was recorded", session_describe(session, runs));
    session->metric = arena_string(&session->arena, first->metric);
    return true;
}

bool session_choose_metric(struct session *session, struct runs *runs)
{
    AUTO(rows) metrics = {0};
    if ((!session->metric && !choose_own_metric(session, runs)) ||
        !session_query(session, query_metrics, PARAMETERS({"runs", runs_ids(runs)}), &metrics))
        return false;
    int64_t recorded = 0;
    FOR_EACH (run, &runs->list)
        recorded += run->metric != NULL;

    fail(&session->error, "%s: no metric '%s'%s; there is", session_describe(session, runs),
         session->metric, runs->list.count > 1 ? " in all of them" : "");
    size_t listed = 0;
    for (size_t i = 0; i < rows_count(&metrics); i++) {
        const char *name = rows_string(&metrics, i, "metric");
        if (rows_integer(&metrics, i, "runs") < recorded)
            continue;
        if (!strcmp(name, session->metric)) {
            session->unit = arena_string(&session->arena, rows_string(&metrics, i, "unit"));
            return true;
        }
        fail_more(&session->error, "%s %s", listed++ ? "," : "", name);
    }
    return fail_more(&session->error, "%s", listed ? "" : " none");
}

bool session_require_detail(struct session *session, const struct runs *runs)
{
    FOR_EACH (run, &runs->list)
        if (!run->has_detail)
            return fail(&session->error,
                        "%s has only function costs left: `prune --detail-only` dropped its "
                        "blocks, edges and frames",
                        run->name);
    return true;
}

bool session_check_output(struct session *session, const char *path)
{
    struct stat output, warehouse;
    if (!path || stat(path, &output) != 0 || stat(session->path, &warehouse) != 0 ||
        output.st_dev != warehouse.st_dev || output.st_ino != warehouse.st_ino)
        return true;
    fail(&session->error, "this is the warehouse itself");
    return fail_in(&session->error, path);
}

const char *session_describe(struct session *session, const struct runs *runs)
{
    const struct run *first = runs->list.items, *last = vector_last(&runs->list);
    if (first != last)
        return arena_printf(&session->arena, "%zu runs, %s to %s", runs->list.count, first->name,
                            last->name);
    if (!strcmp(first->series, "default"))
        return arena_string(&session->arena, first->name);
    return arena_printf(&session->arena, "%s/%s", first->series, first->name);
}

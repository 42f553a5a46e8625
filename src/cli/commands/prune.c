#include "cli/command.h"
#include "cli/messages.h"
#include "cli/print.h"
#include "embedded.h"

enum { NOT_GIVEN = -1 };

static struct {
    int64_t keep_last;
    double older_than;
    bool detail_only, dry_run;
} settings = {NOT_GIVEN, NOT_GIVEN};

static const struct option_spec options[] = {
    {"keep-last", "N", "spare the newest N runs of each series", .count = &settings.keep_last},
    {"older-than", "DAYS", "spare the runs of the last DAYS days", .number = &settings.older_than},
    {"detail-only", NULL, "drop blocks, edges and frames, but keep function costs",
     .flag = &settings.detail_only},
    {"dry-run", NULL, "only list the runs", .flag = &settings.dry_run},
    {0},
};

static const struct column layout[] = {
    {"series", NULL, STYLE_PLAIN},
    {"name", NULL, STYLE_PLAIN},
    {"build", NULL, STYLE_PLAIN},
    {"taken_at", NULL, STYLE_PLAIN},
    {0},
};

static bool check_series(struct session *session)
{
    AUTO(runs) all = {0};
    if (!session->series || !store_list_runs(session->store, NULL, NULL, &all, &session->error))
        return !session->series;
    FOR_EACH (run, &all.list)
        if (!strcmp(run->series, session->series))
            return true;
    return fail(&session->error, "there is no series '%s'", session->series);
}

static bool delete_expired(struct session *session, const struct rows *expired)
{
    AUTO(runs) runs = {0};
    for (size_t row = 0; row < rows_count(expired); row++)
        runs_add(&runs, (struct run){.id = rows_integer(expired, row, "run_id")});
    return session_query(session,
                         settings.detail_only ? sql_edit_delete_detail : sql_edit_delete_runs,
                         PARAMETERS({"runs", runs_ids(&runs)}), NULL) &&
           (settings.detail_only ||
            session_query(session, sql_edit_delete_unused_functions, NULL, NULL));
}

static bool run(struct session *session)
{
    AUTO(rows) expired = {0};
    if (settings.keep_last < 0 && settings.older_than < 0)
        return session_misuse(session, "prune needs --keep-last, --older-than or both");
    if (!session_open(session, settings.dry_run ? STORE_READ : STORE_WRITE) ||
        !check_series(session) ||
        !session_query(
            session, query_expired,
            PARAMETERS({"keep_last",
                        settings.keep_last < 0 ? value_null() : value_integer(settings.keep_last)},
                       {"older_than",
                        settings.older_than < 0 ? value_null() : value_real(settings.older_than)},
                       {"detail_only", value_integer(settings.detail_only)},
                       {"series", value_text(session->series)}),
            &expired))
        return false;
    size_t count = rows_count(&expired);
    if ((count && !settings.dry_run && !delete_expired(session, &expired)) ||
        !session_finish(session))
        return false;
    rows_truncate(&expired, session_limit(session, SIZE_MAX));
    if (count || !session_prints_for_people(session))
        print_rows(session, &expired, layout);
    say("%s %s%zu run%s", settings.dry_run ? "would delete" : "deleted",
        settings.detail_only ? "the detail of " : "", count, plural(count));
    return true;
}

const struct command prune_command = {
    .name = "prune",
    .summary = "Delete old runs, or only their detail, and give the space back",
    .details =
        "A run is spared if either limit spares it, or if it is in a set. Without --series,\n"
        "each series is pruned on its own.\n",
    .examples = "profdb prune --keep-last 30 --detail-only\n"
                "profdb prune --older-than 365 --keep-last 10 --dry-run\n",
    .shared = WITH_SERIES | WITH_FORMAT | WITH_LIMIT,
    .options = options,
    .run = run,
};

#include "cli/command.h"
#include "cli/messages.h"
#include "cli/print.h"
#include "embedded.h"

static const struct column layout[] = {
    {"series", NULL, STYLE_PLAIN}, {"run", NULL, STYLE_PLAIN}, {"problem", NULL, STYLE_PLAIN}, {0}};

static bool run(struct session *session)
{
    AUTO(rows) problems = {0};
    /* Nothing else can be trusted in a file that fails SQLite's own check. */
    if (!session_open(session, STORE_READ) ||
        !session_query(session, sql_open_integrity, NULL, &problems) ||
        (!rows_count(&problems) && !session_query(session, query_verify, NULL, &problems)) ||
        !session_finish(session))
        return false;
    size_t count = rows_count(&problems);
    rows_truncate(&problems, session_limit(session, SIZE_MAX));
    if (count || !session_prints_for_people(session))
        print_rows(session, &problems, layout);
    if (count)
        return fail_for(
            &session->error, session->path,
            "%zu problem%s: restore a backup, or ingest those runs again with --replace", count,
            plural(count));
    say("%s: ok", session->path);
    return true;
}

const struct command verify_command = {
    .name = "verify",
    .summary = "Check the file, the references between its tables, and each run's totals",
    .details = "Lists the problems, and exits with 1 if there are any.\n",
    .examples = "profdb verify\n"
                "profdb verify --db backup.db --format json\n",
    .shared = WITH_FORMAT | WITH_LIMIT,
    .run = run,
};

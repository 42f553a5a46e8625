#include "cli/command.h"
#include "cli/print.h"
#include "cli/selection.h"
#include "embedded.h"

static const struct column layout[] = {
    {"series", NULL, STYLE_PLAIN},   {"name", NULL, STYLE_PLAIN},   {"build", NULL, STYLE_PLAIN},
    {"taken_at", NULL, STYLE_PLAIN}, {"format", NULL, STYLE_PLAIN}, {"metric", NULL, STYLE_PLAIN},
    {"total", NULL, STYLE_AMOUNT},   {"tags", NULL, STYLE_PLAIN},   {0},
};

static bool run(struct session *session)
{
    AUTO(runs) runs = {0};
    AUTO(rows) rows = {0};
    struct selection selection = {.text = session_operand(session, 0, session->series ? "*" : NULL),
                                  .runs = &runs,
                                  .any_series = true};
    if (selection.text ? !select_to_read(session, &selection, 1)
                       : !session_open(session, STORE_READ))
        return false;
    if (!session_query(session, query_runs,
                       PARAMETERS({"runs", selection.text ? runs_ids(&runs) : value_null()},
                                  {"metric", value_text(session->metric)}),
                       &rows) ||
        !session_finish(session))
        return false;
    bool measured = !session->metric || !rows_count(&rows);
    for (size_t row = 0; row < rows_count(&rows); row++)
        measured |= rows_string(&rows, row, "kind") != NULL;
    if (!measured)
        return fail(&session->error, "none of these runs has the metric '%s'", session->metric);
    rows_keep_last(&rows, session_limit(session, SIZE_MAX));
    print_rows(session, &rows, layout);
    return true;
}

const struct command runs_command = {
    .name = "runs",
    .operands = "[RUNS]",
    .summary = "List runs, oldest first",
    .details = "Without RUNS, those of every series. With -n, the newest N.\n",
    .examples = "profdb runs\n"
                "profdb runs 'nightly/2026-11-01..' --format csv\n"
                "profdb runs branch=main --metric calls\n",
    .most_operands = 1,
    .shared = WITH_ALL,
    .run = run,
};

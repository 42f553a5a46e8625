#include "base/name_counts.h"
#include "cli/command.h"
#include "cli/print.h"
#include "cli/readable.h"
#include "cli/selection.h"
#include "embedded.h"

static bool by_inclusive;

static const struct option_spec options[] = {
    {"inclusive", NULL, "rank by the cost with all that a function calls", .flag = &by_inclusive},
    {0},
};

/* Rows of one name get the place where each function is. */
static void tell_namesakes_apart(struct rows *rows)
{
    AUTO(name_counts) names = {0};
    AUTO(buffer) cell = {0};
    for (size_t row = 0; row < rows_count(rows); row++)
        ++*name_count(&names, rows_get(rows, row, "function").text);
    for (size_t row = 0; row < rows_count(rows); row++) {
        struct text name = rows_get(rows, row, "function").text;
        if (*name_count(&names, name) == 1)
            continue;
        cell.size = 0;
        buffer_add_text(&cell, name);
        add_whereabouts(&cell, rows_string(rows, row, "module"), rows_string(rows, row, "file"),
                        (uint32_t)rows_integer(rows, row, "line"));
        rows_set(rows, row, "function", value_text(buffer_string(&cell)));
    }
}

static bool run(struct session *session)
{
    AUTO(runs) runs = {0};
    AUTO(rows) rows = {0};
    size_t limit = session_limit(session, SCREENFUL);
    if (!select_runs(session, session_operand(session, 0, "latest"), &runs) ||
        !session_choose_metric(session, &runs) ||
        !session_query(
            session, query_top,
            PARAMETERS({"runs", runs_ids(&runs)}, {"weights", runs_weights(&runs)},
                       {"metric", value_text(session->metric)},
                       {"inclusive", value_integer(by_inclusive)},
                       {"limit", limit == SIZE_MAX ? value_null() : value_integer((int64_t)limit)}),
            &rows) ||
        !session_finish(session))
        return false;
    if (by_inclusive && rows_count(&rows) && rows_get(&rows, 0, "inclusive").type == VALUE_NULL)
        return fail(&session->error, "%s: this %s profile has no inclusive cost in %s",
                    session_describe(session, &runs), runs.list.items[0].format, session->metric);

    bool ranks_calls = !strcmp(session->metric, "calls");
    const struct column layout[] = {
        {"rank", "#", STYLE_PLAIN},
        {"self", session->metric, STYLE_AMOUNT},
        {"self_pct", "self%", STYLE_PERCENT},
        {"inclusive", NULL, STYLE_AMOUNT},
        {"inclusive_pct", "incl%", STYLE_PERCENT},
        {ranks_calls ? "" : "calls", NULL, STYLE_COUNT},
        {"function", NULL, STYLE_NAME},
        {0},
    };
    rows_drop_last_column(&rows); /* function_id, which means nothing outside one warehouse */
    if (session_prints_for_people(session))
        tell_namesakes_apart(&rows);
    print_rows(session, &rows, layout);
    return true;
}

const struct command top_command = {
    .name = "top",
    .operands = "[RUNS]",
    .summary = "Rank functions by cost",
    .details = "Several runs are added up. Without RUNS, the latest.\n",
    .examples = "profdb top\n"
                "profdb top perf.fdata -n 10\n"
                "profdb top 'latest~6..latest' --metric calls --format csv\n",
    .most_operands = 1,
    .shared = WITH_ALL,
    .options = options,
    .run = run,
};

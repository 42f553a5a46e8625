#include "cli/command.h"
#include "cli/gate.h"
#include "cli/print_diff.h"
#include "cli/selection.h"

enum { FEWEST_RUNS = 4 };

static const struct column layout[] = {
    {"run", NULL, STYLE_PLAIN},
    {"build", NULL, STYLE_PLAIN},
    {"verdict", NULL, STYLE_VERDICT},
    {"impact_pct", "impact", STYLE_SIGNED_PERCENT},
    {"delta_pct", "change", STYLE_SIGNED_PERCENT},
    {"before", NULL, STYLE_AMOUNT},
    {"after", NULL, STYLE_AMOUNT},
    {"function", NULL, STYLE_NAME},
    {"cause", "caused by", STYLE_NAME},
    {0},
};

/* A table names a cause only if it is another function, and has no column for counterparts. */
static void word_for_people(struct rows *changes)
{
    for (size_t row = 0; row < rows_count(changes); row++) {
        AUTO(buffer) name = {0};
        if (same_string(rows_string(changes, row, "cause"), rows_string(changes, row, "function")))
            rows_set(changes, row, "cause", value_null());
        add_name_and_counterpart(&name, changes, row);
        rows_set(changes, row, "function", value_text(buffer_string(&name)));
    }
}

static bool check_one_series(struct session *session, const struct runs *runs)
{
    const char *series = runs->list.items[0].series;
    FOR_EACH (run, &runs->list)
        if (strcmp(run->series, series) != 0)
            return fail(&session->error,
                        "changes follows one series, but these runs are of %s and %s", series,
                        run->series);
    return true;
}

static bool run(struct session *session)
{
    AUTO(runs) runs = {0};
    AUTO(rows) changes = {0};
    if (!select_runs(session, session_operand(session, 0, "*"), &runs) ||
        !check_one_series(session, &runs) || !session_choose_metric(session, &runs))
        return false;
    struct compare_options rules = gate_settings(session);
    if (!compare_series(session->store, &runs, &rules, &changes, &session->error) ||
        !session_finish(session))
        return false;
    gate_judge(session, &changes);

    size_t count = rows_count(&changes);
    rows_keep_last(&changes, session_limit(session, SCREENFUL));
    if (session_prints_for_people(session))
        word_for_people(&changes);
    if (count || !session_prints_for_people(session))
        print_rows(session, &changes, layout);
    else if (runs.list.count < FEWEST_RUNS)
        print_note(session, "Too few runs: a lasting change needs two before it and two from it "
                            "on. Try `profdb diff`.");
    else
        print_note(session, "No lasting change of %s in %s.", session->metric,
                   session_describe(session, &runs));
    if (rows_count(&changes) < count)
        print_note(session, "And %zu earlier; -n 0 lists all.", count - rows_count(&changes));
    return true;
}

const struct command changes_command = {
    .name = "changes",
    .operands = "[RUNS]",
    .summary = "Find when each lasting change began, and its cause",
    .details =
        "A change has lasted for at least two runs: a spike is none. Without RUNS, the whole\n"
        "series. With -n, the newest N.\n",
    .examples = "profdb changes\n"
                "profdb changes 'nightly/latest~29..' --min-impact 0.5 --format json\n",
    .most_operands = 1,
    .shared = WITH_ALL,
    .more_options = gate_options,
    .run = run,
};

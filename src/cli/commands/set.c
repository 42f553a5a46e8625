#include "cli/command.h"
#include "cli/messages.h"
#include "cli/print.h"
#include "cli/selection.h"
#include "embedded.h"
#include "store/names.h"

static struct {
    double weight, half_life;
    bool add, delete;
} settings = {.weight = 1};

static const struct option_spec options[] = {
    {"weight", "W", "multiply these runs' counts by W", .number = &settings.weight},
    {"half-life", "DAYS",
     "halve a run's weight for every DAYS by which it is older than the newest",
     .number = &settings.half_life, .positive = true},
    {"add", NULL, "add to the set, in place of replacing it", .flag = &settings.add},
    {"delete", NULL, "delete the set; its runs stay", .flag = &settings.delete},
    {0},
};

static const struct column layout[] = {
    {"run_set", "set", STYLE_PLAIN},
    {"series", NULL, STYLE_PLAIN},
    {"run", NULL, STYLE_PLAIN},
    {"build", NULL, STYLE_PLAIN},
    {"taken_at", NULL, STYLE_PLAIN},
    {"weight", NULL, STYLE_PLAIN},
    {0},
};

static bool list(struct session *session, const char *name)
{
    AUTO(rows) members = {0};
    if (!session_open(session, STORE_READ) ||
        !session_query(session, query_sets, PARAMETERS({"name", value_text(name)}), &members) ||
        !session_finish(session))
        return false;
    if (name && !rows_count(&members))
        return fail(&session->error, "there is no set '%s'", name);
    rows_truncate(&members, session_limit(session, SIZE_MAX));
    print_rows(session, &members, layout);
    return true;
}

static bool delete_set(struct session *session, const char *name)
{
    AUTO(rows) members = {0};
    if (!session_open(session, STORE_WRITE) ||
        !session_query(session, sql_edit_clear_set, PARAMETERS({"name", value_text(name)}),
                       &members))
        return false;
    return rows_count(&members) ? session_finish(session)
                                : fail(&session->error, "there is no set '%s'", name);
}

static bool check_sums_fit(struct session *session, const char *name)
{
    AUTO(rows) metrics = {0};
    return session_query(session, sql_edit_overflowing_metrics,
                         PARAMETERS({"name", value_text(name)}), &metrics) &&
           (!rows_count(&metrics) ||
            fail(&session->error,
                 "with these weights, the %s of @%s would add up to more than 2^63-1",
                 rows_string(&metrics, 0, "metric"), name));
}

static bool save(struct session *session, const char *name, const char *text)
{
    AUTO(runs) runs = {0};
    if (!session_open(session, STORE_WRITE) ||
        !select_stored(session, (struct selection){.text = text, .runs = &runs}))
        return false;
    FOR_EACH (run, &runs.list)
        run->weight *= settings.weight;
    if (settings.half_life > 0)
        runs_decay(&runs, settings.half_life);
    const struct parameter *parameters = PARAMETERS(
        {"name", value_text(name)}, {"runs", runs_ids(&runs)}, {"weights", runs_weights(&runs)});
    if ((!settings.add && !session_query(session, sql_edit_clear_set, parameters, NULL)) ||
        !session_query(session, sql_edit_add_to_set, parameters, NULL) ||
        !check_sums_fit(session, name) || !session_finish(session))
        return false;
    say("@%s %s %s", name, settings.add ? "now also holds" : "holds",
        session_describe(session, &runs));
    return true;
}

static bool run(struct session *session)
{
    const char *name = session_operand(session, 0, NULL), *text = session_operand(session, 1, NULL);
    if (name && name[0] == '@')
        name++;
    if (name && !name_check("set", name, &session->error))
        return session_misused(session);
    if (settings.delete)
        return name && !text ? delete_set(session, name)
                             : session_misuse(session, "--delete takes a NAME and no RUNS");
    if (!text && (settings.add || settings.weight != 1 || settings.half_life > 0))
        return session_misuse(session, "set needs NAME RUNS");
    return text ? save(session, name, text) : list(session, name);
}

const struct command set_command = {
    .name = "set",
    .operands = "[NAME [RUNS]]",
    .summary = "Save the runs that match now as a named set",
    .details =
        "A set, written @NAME, is a pinned baseline or the input to the merged_* views, and\n"
        "prune spares its runs. Without RUNS, lists the members of one set or of all.\n",
    .examples = "profdb set baseline 'latest~4..latest'\n"
                "profdb set week 'latest~6..latest' --half-life 3\n"
                "profdb set week load-test --add --weight 0.5\n"
                "profdb set week --delete\n",
    .most_operands = 2,
    .shared = WITH_SERIES | WITH_FORMAT | WITH_LIMIT,
    .options = options,
    .run = run,
};

#include "cli/command.h"
#include "cli/find_function.h"
#include "cli/gate.h"
#include "cli/messages.h"
#include "cli/print_diff.h"
#include "embedded.h"

#include <math.h>

static struct {
    bool inclusive, all;
    double max_total;
    const char *function;
} settings = {.max_total = INFINITY};

static const struct option_spec options[] = {
    {"inclusive", NULL, "compare costs with all that a function calls",
     .flag = &settings.inclusive},
    {"all", NULL, "also list what is unchanged, or under the floors", .flag = &settings.all},
    {"function", "F", "show the blocks, edges and callees that account for F's change",
     .text = &settings.function},
    {"max-total", "PCT", "exit with 3 if the total grew by more than PCT",
     .number = &settings.max_total},
    {0},
};

static const struct column places_layout[] = {
    {"delta", NULL, STYLE_SIGNED_AMOUNT},
    {"delta_pct", "change", STYLE_SIGNED_PERCENT},
    {"base_value", "base", STYLE_AMOUNT},
    {"new_value", "new", STYLE_AMOUNT},
    {"location", NULL, STYLE_PLAIN},
    {"base_location", "was", STYLE_PLAIN},
    {0},
};

static const struct column callees_layout[] = {
    {"delta", NULL, STYLE_SIGNED_AMOUNT},
    {"base_value", "base", STYLE_AMOUNT},
    {"new_value", "new", STYLE_AMOUNT},
    {"base_calls", "base calls", STYLE_COUNT},
    {"new_calls", "new calls", STYLE_COUNT},
    {"function", NULL, STYLE_NAME},
    {0},
};

struct detail {
    struct rows own, blocks, edges, callees;
};

static void detail_free(struct detail *detail)
{
    rows_free(&detail->own);
    rows_free(&detail->blocks);
    rows_free(&detail->edges);
    rows_free(&detail->callees);
}

static void pick_own_rows(const struct rows *functions, const char *name, struct rows *own)
{
    *own = rows_like(functions);
    for (size_t row = 0; row < rows_count(functions); row++)
        if (same_string(rows_string(functions, row, "function"), name))
            rows_add_row(own, rows_row(functions, row));
}

static bool show_function(struct session *session, struct runs *base, struct runs *new,
                          const struct comparison *comparison)
{
    AUTO(runs) both = {0};
    AUTO(detail) detail = {0};
    AUTO(rows) same = {0};
    struct found_function function;
    runs_append(&both, base);
    runs_append(&both, new);
    if (!find_function(session, settings.function, &both, SAME_STABLE_NAME, &function) ||
        !session_query(session, sql_compare_with_renamed, PARAMETERS({"functions", function.ids}),
                       &same))
        return false;
    pick_own_rows(&comparison->functions, function.stable_name, &detail.own);

    struct parameter parameters[] = {{"edges", value_integer(0)},
                                     {"base", runs_ids(base)},
                                     {"new", runs_ids(new)},
                                     {"scale", rows_get(&comparison->summary, 0, "scale")},
                                     {"functions", rows_get(&same, 0, "ids")},
                                     {"metric", value_text(session->metric)},
                                     {0}};
    if (!session_query(session, query_diff_places, parameters, &detail.blocks))
        return false;
    parameters[0].value = value_integer(1);
    if (!session_query(session, query_diff_places, parameters, &detail.edges) ||
        !session_query(session, query_diff_callees, parameters, &detail.callees) ||
        !session_finish(session))
        return false;

    size_t limit = session_limit(session, SCREENFUL_OF_A_SECTION);
    const struct section sections[] = {
        {"summary", &comparison->summary, .is_object = true},
        {"functions", &detail.own, diff_layout},
        {"blocks", &detail.blocks, places_layout, .limit = limit},
        {"edges", &detail.edges, places_layout, .limit = limit},
        {"callees", &detail.callees, callees_layout, .limit = limit},
    };
    print_diff_totals(session, &comparison->summary);
    const char *cause = rows_string(&detail.own, 0, "cause");
    if (cause && !same_string(cause, function.stable_name))
        print_note(session, "This change is a symptom. Its cause is %s.", cause);
    print_sections(session, sections, COUNT_OF(sections));
    gate_judge(session, &detail.own);
    return true;
}

static bool show_all(struct session *session, struct comparison *comparison)
{
    size_t limit = session_limit(session, SCREENFUL);
    const struct section sections[] = {
        {"summary", &comparison->summary, .is_object = true},
        {"functions", &comparison->functions, .limit = limit},
        {"edited_functions", &comparison->edited, .limit = limit},
    };
    if (!session_finish(session))
        return false;
    gate_judge(session, &comparison->functions);
    if (session_prints_for_people(session)) {
        print_diff(session, comparison, limit);
    } else if (session->format == FORMAT_JSON) {
        print_sections(session, sections, COUNT_OF(sections));
    } else {
        rows_truncate(&comparison->functions, limit);
        print_rows(session, &comparison->functions, NULL);
    }
    return true;
}

/* The headline must not say that all is well while the gate fails. */
static void judge_total(struct session *session, struct rows *summary)
{
    double base = rows_real(summary, 0, "base_total"), new = rows_real(summary, 0, "new_total");
    if (isinf(settings.max_total) || (new - base) * 100 <= base * settings.max_total)
        return;
    say("the total grew by more than --max-total %g%%", settings.max_total);
    session->status = EXIT_REGRESSION;
    if (same_string(rows_string(summary, 0, "verdict"), "regressed"))
        return;
    rows_set(summary, 0, "verdict", value_text("regressed"));
    rows_set(summary, 0, "headline",
             value_text(arena_printf(&session->arena,
                                     "Regressed: total %s went up by more than the %g%% allowed.",
                                     session->metric, settings.max_total)));
}

static bool run(struct session *session)
{
    AUTO(runs) base = {0};
    AUTO(runs) new = {0};
    AUTO(comparison) comparison = {0};
    if (!select_sides(session, session_operand(session, 0, NULL), session_operand(session, 1, NULL),
                      &base, &new))
        return false;
    struct compare_options rules = gate_settings(session);
    rules.inclusive = settings.inclusive;
    rules.all = settings.all || settings.function;
    if (!compare_runs(session->store,
                      (struct compared_runs){&base, session_describe(session, &base)},
                      (struct compared_runs){&new, session_describe(session, &new)}, &rules,
                      &comparison, &session->error))
        return false;
    judge_total(session, &comparison.summary);
    return settings.function ? show_function(session, &base, &new, &comparison)
                             : show_all(session, &comparison);
}

const struct command diff_command = {
    .name = "diff",
    .operands = "BASE NEW",
    .summary = "Compare two builds: what got slower, and what caused it",
    .details =
        "BASE and NEW are runs or files. Several runs on a side are repeats of one build, from\n"
        "which the noise is learned.\n",
    .examples = "profdb diff old.yaml new.yaml\n"
                "profdb diff @baseline latest --fail --format markdown\n"
                "profdb diff 'base-*' 'new-*' --function main\n",
    .fewest_operands = 2,
    .most_operands = 2,
    .shared = WITH_ALL,
    .options = options,
    .more_options = gate_options,
    .run = run,
};

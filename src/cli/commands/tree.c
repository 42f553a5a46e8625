#include "profile/tree.h"
#include "base/buffer.h"
#include "cli/command.h"
#include "cli/find_function.h"
#include "cli/print.h"
#include "cli/readable.h"
#include "cli/selection.h"
#include "profile/symbol.h"

#define NOT_GIVEN (-1.0)

static struct {
    double min_pct;
    int64_t depth;
    const char *focus;
    bool inverted;
} settings = {.min_pct = NOT_GIVEN};

static const struct option_spec options[] = {
    {"min-pct", "PCT",
     "leave out what costs less than PCT of the total (default 0.5 for tables, else 0)",
     .number = &settings.min_pct},
    {"depth", "N", "show N levels (default all)", .count = &settings.depth},
    {"focus", "FUNCTION", "start the tree at FUNCTION, with all its calls added up",
     .text = &settings.focus},
    {"inverted", NULL, "start where the cost arises, and list callers under callees",
     .flag = &settings.inverted},
    {0},
};

static const struct column layout[] = {
    {"inclusive", NULL, STYLE_AMOUNT},
    {"inclusive_pct", "incl%", STYLE_PERCENT},
    {"self", NULL, STYLE_AMOUNT},
    {"self_pct", "self%", STYLE_PERCENT},
    {"calls", NULL, STYLE_COUNT},
    {"function", NULL, STYLE_NAME},
    {0},
};

static void add_share(struct rows *rows, int64_t figure, int64_t total)
{
    rows_add(rows, value_of_figure(figure));
    rows_add(rows, figure == UNKNOWN
                       ? value_null()
                       : value_real(total > 0 ? 100 * (double)figure / (double)total : 0));
}

/* Deeper than this, a table gives the depth as a number, and starts again at the margin. */
enum { DEEPEST_INDENT = 20 };

static void indent(struct buffer *cell, uint32_t depth)
{
    buffer_printf(cell, "%*s", 2 * (int)(depth % DEEPEST_INDENT), "");
    if (depth >= DEEPEST_INDENT)
        buffer_printf(cell, "[%u] ", depth);
}

/* By symbol: how many functions have it. */
static uint32_t *count_namesakes(const struct profile *profile)
{
    uint32_t *counts = allocate(profile->strings.count, sizeof *counts);
    FOR_EACH (function, &profile->functions)
        counts[function->key.symbol]++;
    return counts;
}

static void describe(const struct profile *profile, const struct tree_view *view, int64_t total,
                     bool for_people, struct rows *rows)
{
    static const char *const columns[] = {"depth",    "function",  "symbol",        "self",
                                          "self_pct", "inclusive", "inclusive_pct", "calls",
                                          "module",   "file",      "line"};
    AUTO_FREE uint32_t *namesakes = count_namesakes(profile);
    AUTO(buffer) name = {0};
    AUTO(buffer) cell = {0};
    for (size_t i = 0; i < COUNT_OF(columns); i++)
        rows_add_column(rows, columns[i]);
    FOR_EACH (node, &view->nodes) {
        const struct function_key *key = &profile->functions.items[node->function].key;
        const struct span_key *span = &profile->spans.items[key->span].key;
        const char *module = profile_string(profile, key->module);
        const char *file = profile_string(profile, span->file);
        function_names(profile, node->function, &name, NULL);
        cell.size = 0;
        if (for_people)
            indent(&cell, node->depth);
        buffer_add_text(&cell, buffer_text(&name));
        if (for_people && namesakes[key->symbol] > 1)
            add_whereabouts(&cell, module, file, span->line);
        rows_add(rows, value_integer(node->depth));
        rows_add(rows, value_text(buffer_string(&cell)));
        rows_add(rows, value_text(profile_string(profile, key->symbol)));
        add_share(rows, node->self, total);
        add_share(rows, node->inclusive, total);
        rows_add(rows, value_of_figure(node->calls));
        rows_add(rows, value_text(module));
        rows_add(rows, value_text(file));
        rows_add(rows, value_of_figure(span->line ? (int64_t)span->line : UNKNOWN));
    }
}

static bool *mark_focus(const struct profile *profile, const char *symbol)
{
    bool *focus = allocate(profile->functions.count, sizeof *focus);
    for (uint32_t function = 1; function < profile->functions.count; function++)
        focus[function] = text_is(profile_symbol(profile, function), symbol);
    return focus;
}

static void print_tree(struct session *session, const struct profile *profile,
                       const char *focus_symbol)
{
    const struct metric *metric = profile_find_metric(profile, session->metric);
    bool for_people = session_prints_for_people(session);
    double min_pct = settings.min_pct >= 0 ? settings.min_pct : for_people ? 0.5 : 0;
    AUTO_FREE bool *focus = focus_symbol ? mark_focus(profile, focus_symbol) : NULL;
    struct tree_options arrangement = {
        table_id(&profile->metrics, metric), focus, settings.inverted,
        settings.depth ? (size_t)settings.depth : SIZE_MAX,
        min_pct > 0 ? (double)metric->total * min_pct / 100 : UNKNOWN};
    AUTO(tree_view) view = tree_view(profile, arrangement);
    AUTO(rows) rows = {0};
    describe(profile, &view, metric->total, for_people, &rows);
    rows_truncate(&rows, session_limit(session, SIZE_MAX));
    print_rows(session, &rows, layout);
    if (view.left_out)
        print_note(session, "Left out: %zu under %g%% of the total. --min-pct 0 shows all.",
                   view.left_out, min_pct);
}

static bool run(struct session *session)
{
    AUTO(runs) runs = {0};
    struct found_function focus = {0};
    if (!select_runs(session, session_operand(session, 0, "latest"), &runs) ||
        !session_choose_metric(session, &runs) || !session_require_detail(session, &runs) ||
        (settings.focus && !find_function(session, settings.focus, &runs, SAME_SYMBOL, &focus)))
        return false;
    if (!strcmp(session->metric, "calls"))
        return fail(&session->error,
                    "calls do not add up along a tree; they have a column beside any other metric");
    AUTO_PROFILE *profile =
        store_read_sum(session->store, &runs, CONFLICT_HOTTEST, &session->error);
    if (!profile || !session_finish(session))
        return false;
    if (profile->frames.count == 1)
        return fail(&session->error,
                    "%s: this %s profile has no call tree; `profdb show FUNCTION` gives the "
                    "callers and callees that it has",
                    session_describe(session, &runs), profile->header.format);
    print_tree(session, profile, focus.symbol);
    return true;
}

const struct command tree_command = {
    .name = "tree",
    .operands = "[RUNS]",
    .summary = "Show the call tree, where the format has one",
    .details = "Threads and runs are added up. Without RUNS, the latest.\n",
    .examples = "profdb tree prog.prof --min-pct 2\n"
                "profdb tree --focus checksum --depth 3\n"
                "profdb tree --inverted --metric alloc\n",
    .most_operands = 1,
    .shared = WITH_ALL,
    .options = options,
    .run = run,
};

#include "cli/command.h"
#include "cli/find_function.h"
#include "cli/print.h"
#include "cli/print_source.h"
#include "cli/selection.h"
#include "embedded.h"
#include "query/source_text.h"

static const char *source_directory;

static const struct option_spec options[] = {
    {"source", "DIR", "also print its source from under DIR, coloured by cost",
     .text = &source_directory},
    {0},
};

static const struct column source_layout[] = {
    {"self_pct", "self%", STYLE_PERCENT},
    {"line", NULL, STYLE_PLAIN},
    {"text", NULL, STYLE_PLAIN},
    {0},
};

static const struct column costs_layout[] = {
    {"metric", NULL, STYLE_PLAIN},
    {"self", NULL, STYLE_AMOUNT},
    {"self_pct", "self%", STYLE_PERCENT},
    {"inclusive", NULL, STYLE_AMOUNT},
    {"inclusive_pct", "incl%", STYLE_PERCENT},
    {0},
};

static const struct column neighbours_layout[] = {
    {"calls", NULL, STYLE_COUNT},
    {"calls_pct", "calls%", STYLE_PERCENT},
    {"self", NULL, STYLE_AMOUNT},
    {"inclusive", NULL, STYLE_AMOUNT},
    {"inclusive_pct", "incl%", STYLE_PERCENT},
    {"function", NULL, STYLE_NAME},
    {0},
};

static const struct column blocks_layout[] = {
    {"count", NULL, STYLE_AMOUNT},
    {"instructions", "insns", STYLE_COUNT},
    {"count_pct", "share", STYLE_PERCENT},
    {"location", NULL, STYLE_PLAIN},
    {0},
};

static const struct column edges_layout[] = {
    {"count", NULL, STYLE_COUNT},       {"count_pct", "share", STYLE_PERCENT},
    {"mispredicts", NULL, STYLE_COUNT}, {"mispredict_pct", "missed", STYLE_PERCENT},
    {"kind", NULL, STYLE_PLAIN},        {"from_location", "from", STYLE_PLAIN},
    {"to_location", "to", STYLE_NAME},  {0},
};

static const struct part {
    const char *name, *sql;
    const struct column *layout;
} parts[] = {
    {"costs", query_show_costs, costs_layout},
    {"callers", query_show_neighbours, neighbours_layout},
    {"callees", query_show_neighbours, neighbours_layout},
    {"blocks", query_show_blocks, blocks_layout},
    {"edges", query_show_edges, edges_layout},
};

struct answers {
    struct rows rows[COUNT_OF(parts)];
};

static void answers_free(struct answers *answers)
{
    for (size_t i = 0; i < COUNT_OF(parts); i++)
        rows_free(&answers->rows[i]);
}

static void print_heading(struct session *session, const struct found_function *function,
                          const struct runs *runs)
{
    print_note(session, "%s", function->name);
    if (strcmp(function->name, function->symbol) != 0)
        print_note(session, "symbol %s", function->symbol);
    if (function->count > 1)
        print_note(session, "%zu functions of this name, added up, in %s", function->count,
                   session_describe(session, runs));
    else if (function->location)
        print_note(session, "at %s, in %s", function->location, session_describe(session, runs));
    else
        print_note(session, "in %s", session_describe(session, runs));
}

static bool run(struct session *session)
{
    AUTO(runs) runs = {0};
    AUTO(answers) answers = {0};
    struct found_function function;
    struct section sections[COUNT_OF(parts) + 1];
    if ((source_directory && !source_check_directory(source_directory, &session->error)) ||
        !select_runs(session, session_operand(session, 1, "latest"), &runs) ||
        !session_choose_metric(session, &runs) ||
        !find_function(session, session_operand(session, 0, NULL), &runs, SAME_SYMBOL, &function))
        return false;
    for (size_t i = 0; i < COUNT_OF(parts); i++) {
        if (!session_query(
                session, parts[i].sql,
                PARAMETERS({"runs", runs_ids(&runs)}, {"weights", runs_weights(&runs)},
                           {"functions", function.ids}, {"metric", value_text(session->metric)},
                           {"callers", value_integer(!strcmp(parts[i].name, "callers"))}),
                &answers.rows[i]))
            return false;
        sections[i] = (struct section){parts[i].name, &answers.rows[i], parts[i].layout,
                                       .limit = i ? session_limit(session, SCREENFUL_OF_A_SECTION)
                                                  : SIZE_MAX};
    }
    AUTO(rows) heat = {0};
    AUTO(rows) lines = {0};
    if ((source_directory &&
         !session_query(session, query_heat,
                        PARAMETERS({"runs", runs_ids(&runs)}, {"weights", runs_weights(&runs)},
                                   {"functions", function.ids}),
                        &heat)) ||
        !session_finish(session))
        return false;
    print_heading(session, &function, &runs);
    bool source_is_section = source_directory && session->format != FORMAT_TABLE;
    if (source_is_section)
        print_source(session, source_directory, &heat, &lines);
    sections[COUNT_OF(parts)] = (struct section){"source", &lines, source_layout};
    print_sections(session, sections, COUNT_OF(parts) + source_is_section);
    if (source_directory && !source_is_section)
        print_source(session, source_directory, &heat, &lines);
    return true;
}

const struct command show_command = {
    .name = "show",
    .operands = "FUNCTION [RUNS]",
    .summary = "Show one function: its costs, callers, callees, blocks and edges",
    .details =
        "FUNCTION is a symbol, a name with or without its parameters and scopes, or a glob.\n"
        "Without RUNS, the latest.\n",
    .examples = "profdb show main\n"
                "profdb show Lexer::Lex 2026-11-01 -n 0\n"
                "profdb show main perf.yaml --format json\n"
                "profdb show fib prog.prof --source src\n",
    .fewest_operands = 1,
    .most_operands = 2,
    .shared = WITH_ALL,
    .options = options,
    .run = run,
};

#include "cli/command.h"
#include "print/listing.h"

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
    {"count", NULL, STYLE_AMOUNT},         {"instructions", "insns", STYLE_COUNT},
    {"count_pct", "share", STYLE_PERCENT}, {"location", NULL, STYLE_PLAIN},
    {"source", NULL, STYLE_PLAIN},         {0},
};

static const struct column edges_layout[] = {
    {"count", NULL, STYLE_COUNT},
    {"count_pct", "share", STYLE_PERCENT},
    {"mispredicts", NULL, STYLE_COUNT},
    {"mispredict_pct", "missed", STYLE_PERCENT},
    {"kind", NULL, STYLE_PLAIN},
    {"from_location", "from", STYLE_PLAIN},
    {"to_location", "to", STYLE_NAME},
    {"source", NULL, STYLE_PLAIN},
    {0},
};

static void print_heading(const struct printer *printer, struct answer *answer)
{
    const struct rows *function = answer_rows(answer, "function");
    const char *name = rows_string(function, 0, "name"),
               *symbol = rows_string(function, 0, "symbol"),
               *location = rows_string(function, 0, "location");
    size_t count = (size_t)rows_integer(function, 0, "count");
    print_note(printer, "%s", name);
    if (strcmp(name, symbol) != 0)
        print_note(printer, "symbol %s", symbol);
    if (count > 1)
        print_note(printer, "%zu functions of this name, added up, in %s", count,
                   answer->runs_name);
    else if (location)
        print_note(printer, "at %s, in %s", location, answer->runs_name);
    else
        print_note(printer, "in %s", answer->runs_name);
}

static bool run(struct cli *cli)
{
    AUTO(request) request = request_new();
    AUTO(answer) answer = {0};
    if (!cli_parse_request(cli, &show_operation, &request))
        return false;
    request.limit = cli_limit(cli, SCREENFUL_OF_A_SECTION);
    if (!cli_ask(cli, &show_operation, &request, &answer))
        return false;

    bool as_listing = request.source && cli->printer.format == FORMAT_TABLE;
    const struct section sections[] = {
        {"costs", costs_layout},
        {"callers", neighbours_layout},
        {"callees", neighbours_layout},
        {"blocks", blocks_layout},
        {"edges", edges_layout},
        {request.source && !as_listing ? "source" : NULL, source_layout},
        {0},
    };
    print_heading(&cli->printer, &answer);
    print_sections(&cli->printer, &answer, sections);
    if (as_listing)
        print_listing(&cli->printer, &answer);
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
    .shared = WITH_SERIES | WITH_ROWS,
    .run = run,
};

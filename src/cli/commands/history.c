#include "cli/command.h"
#include "print/readable.h"
#include "print/terminal.h"

enum { LONGEST_SPARKLINE = 60 };

static const struct column layout[] = {
    {"run", NULL, STYLE_PLAIN},
    {"build", NULL, STYLE_PLAIN},
    {"taken_at", NULL, STYLE_PLAIN},
    {"self", NULL, STYLE_AMOUNT},
    {"self_pct", "self%", STYLE_PERCENT},
    {"inclusive", NULL, STYLE_AMOUNT},
    {"inclusive_pct", "incl%", STYLE_PERCENT},
    {0},
};

static const struct column results_layout[] = {
    {"run"},
    {"build"},
    {"taken_at"},
    {"measure"},
    {"mean", NULL, STYLE_AMOUNT},
    {"least", NULL, STYLE_AMOUNT},
    {"most", NULL, STYLE_AMOUNT},
    {"repeats"},
    {0},
};

static void print_sparkline(struct cli *cli, const struct rows *history, const char *metric)
{
    size_t count = rows_count(history);
    AUTO_FREE double *costs = allocate(count, sizeof *costs);
    for (size_t row = 0; row < count; row++)
        costs[row] = rows_real(history, row, "self");
    AUTO(buffer) line = {0};
    double highest = add_sparkline(&line, costs, count, LONGEST_SPARKLINE);
    buffer_add(&line, "  0 to ");
    add_amount(&line, highest, cli->printer.unit);
    print_note(&cli->printer, "%s %s", buffer_string(&line), metric);
}

static bool run(struct cli *cli)
{
    AUTO(request) request = request_new();
    AUTO(answer) answer = {0};
    if (!cli_parse_request(cli, &any_history_operation, &request) ||
        !cli_ask(cli, &any_history_operation, &request, &answer))
        return false;
    const struct rows *history = answer_rows(&answer, "runs");
    if (rows_has_column(history, "measure")) {
        print_note(&cli->printer, "%s", request.function);
        print_rows(&cli->printer, history, results_layout);
        return true;
    }
    print_note(&cli->printer, "%s",
               rows_string(answer_rows(&answer, "function"), 0, "stable_name"));
    print_rows(&cli->printer, history, layout);
    if (cli->printer.format == FORMAT_TABLE && terminal_width() != SIZE_MAX)
        print_sparkline(cli, history, answer.metric);
    return true;
}

const struct command history_command = {
    .name = "history",
    .operands = "FUNCTION [RUNS]",
    .summary = "Show one function's cost, or one benchmark's results, over a series",
    .details =
        "It is followed by its stable name, and in YAML through a rename. Without RUNS, the\n"
        "whole series. With -n, the newest N. In place of FUNCTION, give a benchmark, or a measure "
        "of\n"
        "the run as a whole. --metric then chooses one measure.\n",
    .examples = "profdb history main\n"
                "profdb history main '2026-11-01..' --metric calls --format csv\n",
    .fewest_operands = 1,
    .most_operands = 2,
    .shared = WITH_SERIES | WITH_ROWS,
    .run = run,
};

#include "cli/command.h"

static const struct column layout[] = {
    {"series", NULL, STYLE_PLAIN},   {"name", NULL, STYLE_PLAIN},   {"build", NULL, STYLE_PLAIN},
    {"taken_at", NULL, STYLE_PLAIN}, {"format", NULL, STYLE_PLAIN}, {"metric", NULL, STYLE_PLAIN},
    {"total", NULL, STYLE_AMOUNT},   {"tags", NULL, STYLE_PLAIN},   {0},
};

static const struct column summary_layout[] = {
    {"series"},
    {"late", "status", STYLE_VERDICT},
    {"runs"},
    {"latest"},
    {"build"},
    {"taken_at"},
    {"age_days", "days ago"},
    {"total", NULL, STYLE_AMOUNT},
    {"trend_pct", "trend", STYLE_SIGNED_PERCENT},
    {0},
};

static void print_summary(const struct printer *printer, struct rows *series)
{
    for (size_t row = 0; row < rows_count(series) && prints_for_people(printer); row++)
        rows_set(series, row, "late",
                 value_text(rows_integer(series, row, "late") ? "late" : NULL));
    print_rows(printer, series, summary_layout);
}

static bool run(struct cli *cli)
{
    AUTO(request) request = request_new();
    AUTO(answer) answer = {0};
    if (!cli_parse_request(cli, &runs_operation, &request) ||
        !cli_ask(cli, &runs_operation, &request, &answer))
        return false;
    if (request.summary)
        print_summary(&cli->printer, answer_rows(&answer, "runs"));
    else
        print_rows(&cli->printer, answer_rows(&answer, "runs"), layout);
    return true;
}

const struct command runs_command = {
    .name = "runs",
    .operands = "[RUNS]",
    .summary = "List runs, oldest first",
    .details = "Without RUNS, those of every series. With -n, the newest N.\n",
    .examples = "profdb runs\n"
                "profdb runs --summary\n"
                "profdb runs 'nightly/2026-11-01..' --format csv\n"
                "profdb runs branch=main --metric calls\n",
    .most_operands = 1,
    .shared = WITH_SERIES | WITH_ROWS,
    .run = run,
};

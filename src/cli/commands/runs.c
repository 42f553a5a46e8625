#include "cli/command.h"

static const struct column layout[] = {
    {"series"},
    {"name"},
    {"build"},
    {"taken_at"},
    {"format"},
    {"metric"},
    {"total", NULL, STYLE_AMOUNT},
    {"results"},
    {"tags"},
    {"archived"},
    {"flaw"},
    {0},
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
    {"wall_trend_pct", "wall trend", STYLE_SIGNED_PERCENT},
    {0},
};

/* People get a word where the flag is set, and no column if it never is. */
static void spell_flag(const struct printer *printer, struct rows *rows, const char *flag)
{
    for (size_t row = 0; row < rows_count(rows) && prints_for_people(printer); row++)
        rows_set(rows, row, flag, value_text(rows_integer(rows, row, flag) ? flag : NULL));
}

static bool run(struct cli *cli)
{
    AUTO(request) request = request_new();
    AUTO(answer) answer = {0};
    if (!cli_parse_request(cli, &runs_operation, &request) ||
        !cli_ask(cli, &runs_operation, &request, &answer))
        return false;
    struct rows *rows = answer_rows(&answer, "runs");
    spell_flag(&cli->printer, rows, request.summary ? "late" : "archived");
    print_rows(&cli->printer, rows, request.summary ? summary_layout : layout);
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

#include "cli/command.h"
#include "print/functions.h"

static bool is_zero(const struct rows *rows, size_t row)
{
    return rows_get(rows, row, "self").type != VALUE_NULL && !rows_integer(rows, row, "self") &&
           !rows_integer(rows, row, "inclusive") && !rows_integer(rows, row, "calls");
}

/* Rows of zeros tell a reader nothing, unless there are no others. */
static void drop_zeros(struct rows *rows)
{
    size_t count = rows_count(rows);
    while (count && is_zero(rows, count - 1))
        count--;
    if (count)
        rows_truncate(rows, count);
}

static bool run(struct cli *cli)
{
    AUTO(request) request = request_new();
    AUTO(answer) answer = {0};
    if (!cli_parse_request(cli, &top_operation, &request))
        return false;
    request.limit = cli_limit(cli, SCREENFUL);
    if (!cli_ask(cli, &top_operation, &request, &answer))
        return false;

    const struct column layout[] = {
        {"rank", "#", STYLE_PLAIN},
        {"self", answer.metric, STYLE_AMOUNT},
        {"self_pct", "self%", STYLE_PERCENT},
        {"inclusive", NULL, STYLE_AMOUNT},
        {"inclusive_pct", "incl%", STYLE_PERCENT},
        {"calls", NULL, same_string(answer.metric, "calls") ? STYLE_HIDDEN : STYLE_COUNT},
        {"function", NULL, STYLE_NAME},
        {0},
    };
    struct rows *rows = answer_rows(&answer, "functions");
    if (prints_for_people(&cli->printer)) {
        drop_zeros(rows);
        tell_namesakes_apart(rows, rows);
        tell_overloads_apart(rows);
    }
    print_rows(&cli->printer, rows, layout);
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
    .shared = WITH_SERIES | WITH_ROWS,
    .run = run,
};

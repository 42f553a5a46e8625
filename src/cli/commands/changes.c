#include "cli/command.h"
#include "print/comparison.h"

static bool run(struct cli *cli)
{
    AUTO(request) request = request_new();
    AUTO(answer) answer = {0};
    if (!cli_parse_request(cli, &changes_operation, &request))
        return false;
    request.limit = cli_limit(cli, SCREENFUL);
    if (!cli_ask(cli, &changes_operation, &request, &answer))
        return false;
    print_changes(&cli->printer, &answer);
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
    .shared = WITH_SERIES | WITH_ROWS,
    .run = run,
};

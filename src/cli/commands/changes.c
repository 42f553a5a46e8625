#include "print/changes.h"
#include "cli/command.h"
#include "print/suite.h"

static bool run(struct cli *cli)
{
    AUTO(request) request = request_new();
    AUTO(answer) answer = {0};
    if (!cli_parse_request(cli, &changes_operation, &request))
        return false;
    bool for_people = prints_for_people(&cli->printer);
    if (for_people) /* a suite's rows are grouped by cause, and only then cut short */
        request.limit = 0;
    if (!cli_ask(cli, &changes_operation, &request, &answer))
        return false;
    if (!for_people)
        print_rows(&cli->printer, answer_rows(&answer, "changes"), NULL);
    else
        (answer.is_of_suite ? print_suite_changes : print_changes)(
            &cli->printer, &answer, (size_t)cli_limit(cli, SCREENFUL) ?: SIZE_MAX);
    return true;
}

const struct command changes_command = {
    .name = "changes",
    .operands = "[RUNS]",
    .summary = "Find when each lasting change began, and its cause",
    .details =
        "A change has lasted for at least two runs: a spike is none. Without RUNS, the whole\n"
        "series, or every series. With -n, the newest N. --fail holds each night to the gate of\n"
        "`diff`, so it fails even for a slowdown that was mended later. Results and every kind of\n"
        "profile are searched.\n",
    .examples = "profdb changes\n"
                "profdb changes 'nightly/latest~29..' --min-impact 0.5 --format json\n",
    .most_operands = 1,
    .shared = WITH_SERIES | WITH_ROWS,
    .run = run,
};

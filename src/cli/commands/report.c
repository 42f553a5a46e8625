#include "report/report.h"
#include "cli/command.h"

static bool run(struct cli *cli)
{
    AUTO(request) request = request_new();
    const char *output = "report.html";
    const struct option_spec options[] = {
        {"base", "RUNS", "compare with these, as diff does", .text = &request.base},
        {"output", "FILE", "where to write, or - for standard output (default report.html)", 'o',
         .text = &output},
        {0},
    };
    options_add(&cli->options, options);
    report_add_options(&request, &cli->options);
    if (!cli_parse(cli, NULL))
        return false;
    request.runs = cli_operand(cli, 0);
    return report_write(&cli->context, &request, output);
}

const struct command report_command = {
    .name = "report",
    .operands = "[RUNS]",
    .summary = "Write an HTML report that needs no server",
    .details =
        "It has the totals, a table of functions with their callers, trends and control flow,\n"
        "and a flame graph where the format has a call tree. Without RUNS, the latest.\n"
        "The report of a suite opens on one line for each series.\n",
    .examples = "profdb report -o report.html\n"
                "profdb report latest --base @baseline -o report.html\n"
                "profdb report '*/latest' --base '*/@baseline' --repo . -o report.html\n"
                "profdb report prog.prof --source src -o report.html\n",
    .most_operands = 1,
    .shared = WITH_SERIES,
    .run = run,
};

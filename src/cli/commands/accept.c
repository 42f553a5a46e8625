#include "cli/command.h"
#include "upkeep/upkeep.h"

static const struct column layout[] = {
    {"series"},      {"run"},    {"build"}, {"function", NULL, STYLE_NAME},
    {"accepted_at"}, {"reason"}, {0}};

static bool run(struct cli *cli)
{
    struct accept_request request = {0};
    bool delete = false;
    if (!cli_parse(cli,
                   OPTIONS({"reason", "TEXT", "why the cost is worth it", .text = &request.reason},
                           {"delete", NULL, "take the acceptance back", .flag = &delete})))
        return false;
    request.function = cli_operand(cli, 0);
    request.runs = cli_operand(cli, 1);
    if (delete &&request.function && !request.reason)
        return accept_delete(&cli->context, &request);
    if (delete)
        return fail_usage(&cli->context.error, "--delete takes a FUNCTION and no --reason");
    if (request.runs)
        return accept_save(&cli->context, &request);
    if (request.reason)
        return fail_usage(&cli->context.error, "accept needs FUNCTION RUNS");
    AUTO(rows) found = {0};
    if (!accept_list(&cli->context, &request, &found))
        return false;
    print_first_rows(&cli->printer, &found, layout, cli_limit(cli, 0));
    return true;
}

const struct command accept_command = {
    .name = "accept",
    .operands = "[FUNCTION [RUNS]]",
    .summary = "Accept a rise that was intended, so that the gate passes",
    .details =
        "Against an older base, FUNCTION and its symptoms then pass until they cost more than in\n"
        "RUNS. Prune spares those runs; replacing one or appending to it ends its acceptances.\n"
        "'[all functions]' accepts a rise that is spread thinly. Without RUNS, lists them.\n"
        "In place of FUNCTION, give a benchmark, or a measure of the run as a whole.\n",
    .examples = "profdb accept lex latest --reason 'checks bounds now'\n"
                "profdb accept lex build=9f8e7d6 --reason 'checks bounds now'\n"
                "profdb accept lex --delete\n",
    .most_operands = 2,
    .shared = WITH_SERIES | WITH_ROWS,
    .run = run,
};

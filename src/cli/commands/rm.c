#include "cli/command.h"
#include "upkeep/upkeep.h"

static bool run(struct cli *cli)
{
    return cli_parse(cli, NULL) && remove_runs(&cli->context, &cli->operands);
}

const struct command rm_command = {
    .name = "rm",
    .operands = "RUNS...",
    .summary = "Delete runs",
    .details = "They also leave the sets that they are in.\n",
    .examples = "profdb rm 2026-11-03\n"
                "profdb rm 'experiments/*'\n",
    .fewest_operands = 1,
    .most_operands = ANY_NUMBER,
    .shared = WITH_SERIES,
    .run = run,
};

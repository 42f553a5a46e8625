#include "cli/command.h"
#include "upkeep/upkeep.h"

static bool run(struct cli *cli)
{
    bool force = false;
    const struct option_spec options[] = {
        {"force", NULL, "delete a set's last run of a series, although the series has other runs",
         .flag = &force},
        {0},
    };
    return cli_parse(cli, options) && remove_runs(&cli->context, &cli->operands, force);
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

#include "cli/command.h"
#include "upkeep/upkeep.h"

static bool run(struct cli *cli)
{
    return cli_parse(cli, NULL) && restore(&cli->context, &cli->operands);
}

const struct command restore_command = {
    .name = "restore",
    .operands = "RUNS...",
    .summary = "Make the detail of archived runs plain rows again",
    .details = "Only SQLite clients without libprofdb.so need this. profdb reads an archived run "
               "as it is.\n",
    .examples = "profdb restore 2026-11-03\n",
    .fewest_operands = 1,
    .most_operands = ANY_NUMBER,
    .shared = WITH_SERIES,
    .run = run,
};

#include "cli/command.h"
#include "upkeep/upkeep.h"

static bool run(struct cli *cli)
{
    return cli_parse(cli, NULL) && backup(&cli->context, cli_operand(cli, 0));
}

const struct command backup_command = {
    .name = "backup",
    .operands = "FILE",
    .summary = "Write a consistent, compact copy of the warehouse",
    .details = "It is safe beside a running ingest. FILE appears whole or not at all.\n"
               "It replaces only an empty file, or an earlier copy of the same warehouse.\n",
    .examples = "profdb backup sunday.db\n",
    .fewest_operands = 1,
    .most_operands = 1,
    .run = run,
};

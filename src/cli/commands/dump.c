#include "cli/command.h"
#include "upkeep/upkeep.h"

static bool run(struct cli *cli)
{
    return cli_parse(cli, NULL) && dump(&cli->context, cli_operand(cli, 0));
}

const struct command dump_command = {
    .name = "dump",
    .operands = "DIR",
    .summary = "Bring a partitioned copy up to date, for Spark or another cluster engine",
    .details =
        "Writes DIR/TABLE/series=S/date=D/*.jsonl.zst. It adds new runs and renews replaced\n"
        "ones; those that are deleted or pruned here stay there. Many warehouses can share DIR.\n",
    .examples = "profdb dump fleet/\n",
    .fewest_operands = 1,
    .most_operands = 1,
    .run = run,
};

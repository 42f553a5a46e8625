#include "cli/command.h"
#include "upkeep/upkeep.h"

static bool run(struct cli *cli)
{
    if (!cli_parse(cli, NULL) || !upgrade(&cli->context))
        return false;
    note(&cli->context, "%s is up to date", cli->context.warehouse);
    return true;
}

const struct command upgrade_command = {
    .name = "upgrade",
    .summary = "Convert a warehouse that an older profdb wrote",
    .details = "Until then, each command that reads it converts a temporary copy.\n"
               "An older profdb cannot open the result, so take a backup first.\n",
    .examples = "profdb upgrade\n",
    .run = run,
};

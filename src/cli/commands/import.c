#include "cli/command.h"
#include "ingest/import_runs.h"

static bool run(struct cli *cli)
{
    struct import_request request = {0};
    const struct option_spec options[] = {
        {"prefix", "P", "put P before the name of each series", .text = &request.prefix},
        {"replace", NULL, "take the place of runs that have the same names",
         .flag = &request.replace},
        {0},
    };
    if (!cli_parse(cli, options))
        return false;
    request.path = cli_operand(cli, 0);
    request.runs = cli_operand(cli, 1);
    return import_runs(&cli->context, &request);
}

const struct command import_command = {
    .name = "import",
    .operands = "FILE [RUNS]",
    .summary = "Add the runs of another warehouse, or some of them",
    .details = "FILE may be compressed, or - for standard input, and is never changed. Runs come\n"
               "with their tags, sets and acceptances, and a new series with its settings. A run\n"
               "that is here already is passed over. Another run of the same name stops it all.\n",
    .examples = "profdb import night.db\n"
                "profdb import arm.db 'sort/*' --prefix arm-\n",
    .fewest_operands = 1,
    .most_operands = 2,
    .run = run,
};

#include "cli/command.h"
#include "upkeep/upkeep.h"

static bool run(struct cli *cli)
{
    AUTO(tag_request) request = {0};
    if (!cli_parse(cli, OPTIONS({"build", "B", "what was profiled, or '' for unknown",
                                 .text = &request.build},
                                {"delete", "KEY", "remove this tag; may be repeated",
                                 .words = &request.deleted})))
        return false;
    request.runs = cli_operand(cli, 0);
    for (size_t i = 1; i < cli->operands.list.count; i++)
        vector_push(&request.tags.list, cli_operand(cli, i));
    return tag_runs(&cli->context, &request);
}

const struct command tag_command = {
    .name = "tag",
    .operands = "RUNS [KEY=VALUE...]",
    .summary = "Change the tags or the build of runs",
    .details = "A tag takes the place of one with the same key. The others stay.\n",
    .examples = "profdb tag latest arch=x86 --delete draft\n"
                "profdb tag '*/2026-11-03' --build 9f8e7d6\n",
    .fewest_operands = 1,
    .most_operands = ANY_NUMBER,
    .shared = WITH_SERIES,
    .run = run,
};

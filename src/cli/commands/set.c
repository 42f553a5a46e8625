#include "cli/command.h"
#include "upkeep/upkeep.h"

static const struct column layout[] = {
    {"run_set", "set", STYLE_PLAIN},
    {"series", NULL, STYLE_PLAIN},
    {"run", NULL, STYLE_PLAIN},
    {"build", NULL, STYLE_PLAIN},
    {"taken_at", NULL, STYLE_PLAIN},
    {"weight", NULL, STYLE_PLAIN},
    {0},
};

static bool list(struct cli *cli, const char *name)
{
    AUTO(rows) members = {0};
    if (!set_list(&cli->context, name, &members))
        return false;
    print_first_rows(&cli->printer, &members, layout, cli_limit(cli, 0));
    return true;
}

static bool run(struct cli *cli)
{
    struct set_request request = {.weight = 1};
    bool delete = false;
    const struct option_spec options[] = {
        {"weight", "W", "multiply these runs' counts by W", .number = &request.weight},
        {"half-life", "DAYS",
         "halve a run's weight for every DAYS by which it is older than the newest",
         .number = &request.half_life, .positive = true},
        {"add", NULL, "add to the set, in place of replacing it", .flag = &request.add},
        {"update", NULL, "replace only its members in the series of RUNS", .flag = &request.update},
        {"delete", NULL, "delete the set; its runs stay", .flag = &delete},
        {0},
    };
    if (!cli_parse(cli, options))
        return false;
    request.name = cli_operand(cli, 0);
    request.runs = cli_operand(cli, 1);
    if (request.add + request.update + delete > 1)
        return fail_usage(&cli->context.error, "give only one of --add, --update and --delete");
    if (delete &&(!request.name || request.runs))
        return fail_usage(&cli->context.error, "--delete takes a NAME and no RUNS");
    if (delete)
        return set_delete(&cli->context, request.name);
    if (request.runs)
        return set_save(&cli->context, &request);
    if (request.add || request.update || request.weight != 1 || request.half_life > 0)
        return fail_usage(&cli->context.error, "set needs NAME RUNS");
    return list(cli, request.name);
}

const struct command set_command = {
    .name = "set",
    .operands = "[NAME [RUNS]]",
    .summary = "Save the runs that match now as a named set",
    .details =
        "A set, written @NAME, is a pinned baseline or the input to the merged_* views, and\n"
        "prune spares its runs. Without RUNS, lists the members of one set or of all.\n",
    .examples = "profdb set baseline 'latest~4..latest'\n"
                "profdb set week 'latest~6..latest' --half-life 3\n"
                "profdb set week load-test --add --weight 0.5\n"
                "profdb set baseline sort/latest --update\n"
                "profdb set week --delete\n",
    .most_operands = 2,
    .shared = WITH_SERIES | WITH_ROWS,
    .run = run,
};

#include "cli/command.h"
#include "upkeep/upkeep.h"

static bool run(struct cli *cli)
{
    bool delete = false;
    if (!cli_parse(cli, OPTIONS({"delete", NULL, "remove the setting, or only this VALUE of it",
                                 .flag = &delete})))
        return false;
    const char *key = cli_operand(cli, 0), *value = cli_operand(cli, 1);
    if (delete &&!key)
        return fail_usage(&cli->context.error, "--delete needs a KEY");
    if (delete || value)
        return config_change(&cli->context, key, value, delete);
    AUTO(rows) settings = {0};
    if (!config_list(&cli->context, key, &settings))
        return false;
    print_first_rows(&cli->printer, &settings, NULL, cli_limit(cli, 0));
    return true;
}

const struct command config_command = {
    .name = "config",
    .operands = "[KEY [VALUE]]",
    .summary = "Keep the defaults of a series in the warehouse",
    .details =
        "KEY is the name of a flag, and means what that flag does. A flag wins over a setting.\n"
        "metric, hide and rename hold for every question about the series. These hold only for\n"
        "comparisons: threshold, min-impact, allow, ignore, workload, normalize, repo, focus,\n"
        "exclude, label, by, fail, max-total, base-last, and inclusive and force (true or false).\n"
        "With archived set to true, each ingest packs its run.\n"
        "A KEY whose flag may be repeated keeps every VALUE. The series of a suite must agree on\n"
        "inclusive and repo. SQL calls and `serve` leave out fail and repo. --series may be a\n"
        "glob. Without VALUE, lists the settings.\n",
    .examples = "profdb config --series sort threshold 10\n"
                "profdb config --series '*' workload fixed\n"
                "profdb config --series '*' ignore 'malloc*'\n"
                "profdb config --series sort rename lex=tokenize\n"
                "profdb config --series sort threshold --delete\n",
    .most_operands = 2,
    .shared = WITH_SERIES | WITH_ROWS,
    .run = run,
};

/* prune and archive, which choose their runs alike. */
#include "cli/command.h"
#include "upkeep/upkeep.h"

static const struct column layout[] = {
    {"series", NULL, STYLE_PLAIN},
    {"name", NULL, STYLE_PLAIN},
    {"build", NULL, STYLE_PLAIN},
    {"taken_at", NULL, STYLE_PLAIN},
    {0},
};

static bool take_old_runs(struct cli *cli, bool archives)
{
    struct prune_request request = {NOT_GIVEN, NOT_GIVEN};
    const struct option_spec options[] = {
        {"keep-last", "N", "spare the newest N runs of each series", .count = &request.keep_last},
        {"older-than", "DAYS", "spare the runs of the last DAYS days",
         .number = &request.older_than},
        {"dry-run", NULL, "only list the runs", .flag = &request.dry_run},
        {archives ? NULL : "detail-only", NULL,
         "drop blocks, edges and frames, but keep function costs", .flag = &request.detail_only},
        {0},
    };
    AUTO(rows) taken = {0};
    if (!cli_parse(cli, options) || !(archives ? archive : prune)(&cli->context, &request, &taken))
        return false;
    if (rows_count(&taken) || !prints_for_people(&cli->printer))
        print_first_rows(&cli->printer, &taken, layout, cli_limit(cli, 0));
    return true;
}

static bool run_prune(struct cli *cli)
{
    return take_old_runs(cli, false);
}

static bool run_archive(struct cli *cli)
{
    return take_old_runs(cli, true);
}

const struct command archive_command = {
    .name = "archive",
    .summary = "Pack the detail of old runs, and lose nothing",
    .details =
        "It chooses runs as prune does. Every command answers for them as before. Other SQLite\n"
        "clients see their function costs, but need libprofdb.so or restore for their detail.\n",
    .examples = "profdb archive --keep-last 14\n",
    .shared = WITH_SERIES | WITH_ROWS,
    .run = run_archive,
};

const struct command prune_command = {
    .name = "prune",
    .summary = "Delete old runs, or only their detail, and give the space back",
    .details =
        "A run is spared if either limit spares it, or if it is in a set. Without --series,\n"
        "each series is pruned on its own. A run with an acceptance can lose only its detail.\n",
    .examples = "profdb prune --keep-last 30 --detail-only\n"
                "profdb prune --older-than 365 --keep-last 10 --dry-run\n",
    .shared = WITH_SERIES | WITH_ROWS,
    .run = run_prune,
};

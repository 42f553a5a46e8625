#include "cli/command.h"
#include "upkeep/upkeep.h"

static const struct column layout[] = {
    {"series", NULL, STYLE_PLAIN}, {"run", NULL, STYLE_PLAIN}, {"problem", NULL, STYLE_PLAIN}, {0}};

static bool run(struct cli *cli)
{
    struct context *context = &cli->context;
    AUTO(rows) problems = {0};
    if (!cli_parse(cli, NULL) || !verify(context, &problems))
        return false;
    size_t count = rows_count(&problems);
    if (count || !prints_for_people(&cli->printer))
        print_first_rows(&cli->printer, &problems, layout, cli_limit(cli, 0));
    if (count)
        return fail_for(
            &context->error, context->warehouse,
            "%zu problem%s: restore a backup, or ingest those runs again with --replace", count,
            plural(count));
    note(context, "%s: ok", context->warehouse);
    return true;
}

const struct command verify_command = {
    .name = "verify",
    .summary = "Check the file, the references between its tables, and each run's figures",
    .details = "Lists the problems, and exits with 1 if there are any.\n",
    .examples = "profdb verify\n"
                "profdb verify --db backup.db --format json\n",
    .shared = WITH_ROWS,
    .run = run,
};

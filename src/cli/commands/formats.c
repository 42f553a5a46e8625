#include "ingest/formats.h"
#include "cli/command.h"

/* A table would shorten the commands to fit the terminal. */
static void print_list(const struct rows *formats)
{
    for (size_t row = 0; row < rows_count(formats); row++)
        printf("%-17s%s\n%17s$ %s\n", rows_string(formats, row, "format"),
               rows_string(formats, row, "holds"), "", rows_string(formats, row, "recorded_by"));
}

static bool run(struct cli *cli)
{
    AUTO(rows) formats = {0};
    if (!cli_parse(cli, NULL))
        return false;
    formats_list(&formats);
    if (cli->limit > 0)
        rows_truncate(&formats, (size_t)cli->limit);
    if (cli->printer.format == FORMAT_TABLE)
        print_list(&formats);
    else
        print_rows(&cli->printer, &formats, NULL);
    return true;
}

const struct command formats_command = {
    .name = "formats",
    .summary = "List the formats that profdb reads, and how to record each",
    .details = "A file's format is told from its content. These names are for ingest --from.\n",
    .examples = "profdb formats\n"
                "profdb formats --format json\n",
    .shared = WITH_ROWS,
    .run = run,
};

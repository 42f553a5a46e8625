#include "ingest/ingest.h"
#include "cli/command.h"

static bool run(struct cli *cli)
{
    AUTO(ingest_request) request = {&cli->operands, .kind = NOT_GIVEN};
    options_add(&cli->options,
                OPTIONS({"each", NULL, "make one run of each PATH", .flag = &request.each}));
    ingest_add_options(&request, &cli->options);
    return cli_parse(cli, NULL) && ingest(&cli->context, &request);
}

const struct command ingest_command = {
    .name = "ingest",
    .operands = "[PATH...]",
    .summary = "Add profiles up and store them as a run",
    .details =
        "A PATH is a file, a directory, a zip or tar archive, a pipe or -, plain or compressed\n"
        "with zstd, gzip, xz or bzip2.\n"
        "An ingest is one transaction, and safe to retry: the same bytes under the same name\n"
        "change nothing.\n",
    .examples = "profdb ingest --name 2026-11-01 --build 4f2a91c profiles/\n"
                "profdb ingest --each --series nightly archive/*.fdata.zst\n"
                "profdb ingest --name 2026-11-01 --append --skip-bad late-shards/\n",
    .most_operands = ANY_NUMBER,
    .shared = WITH_SERIES,
    .run = run,
};

#include "ingest/ingest.h"
#include "cli/command.h"
#include "profile/sum.h"

static bool run(struct cli *cli)
{
    AUTO(ingest_request) request = {&cli->operands, .kind = NOT_GIVEN};
    const struct option_spec options[] = {
        {"each", NULL, "make one run of each PATH", .flag = &request.each},
        {"name", "N", "the run's name (default: from its one PATH, else its time)",
         .text = &request.name},
        {"build", "B", "what was profiled, such as a commit", .text = &request.build},
        {"time", "T", "when, in ISO 8601 (default: a date that starts the name, else now)",
         .text = &request.time},
        {"tag", "K=V", "tag the run; may be repeated", .pairs = &request.tags},
        {"value", "NAME=NUMBER[UNIT]",
         "add a result, such as wall=0.21s; given again, it is a repeat", .pairs = &request.values},
        {"work", "N", "how much work the run did, such as requests; comparisons divide by it",
         .number = &request.work, .positive = true},
        {"binary", "FILE",
         "store the source lines that this binary has for a BOLT profile; with --each, may be "
         "repeated",
         .words = &request.binaries},
        {"from", "FORMAT", "the inputs' format (default: told from their content)",
         .text = &request.format},
        {"kind", NULL, "how it was measured, if profdb guesses wrong", .choice = &request.kind,
         .choices = metric_kind_names},
        {"replace", NULL, "replace a run of the same name", .flag = &request.replace},
        {"append", NULL, "add to a run of the same name the inputs that it lacks",
         .flag = &request.append},
        {"keep-source", NULL, "also store the inputs' bytes, for export --to source",
         .flag = &request.keep_source},
        {"skip-bad", NULL, "leave out, with a warning, an input that cannot be read",
         .flag = &request.skip_bad},
        {"allow-empty", NULL, "store the run even if it has no records",
         .flag = &request.allow_empty},
        {"on-conflict", NULL,
         "which shape to keep of a YAML function that differs between inputs (default refuse)",
         .choice = &request.policy, .choices = conflict_policy_names},
        {0},
    };
    return cli_parse(cli, options) && ingest(&cli->context, &request);
}

const struct command ingest_command = {
    .name = "ingest",
    .operands = "[PATH...]",
    .summary = "Add profiles up and store them as a run",
    .details =
        "A PATH is a file, a directory, a pipe or -, plain or compressed with zstd or gzip.\n"
        "An ingest is one transaction, and safe to retry: the same bytes under the same name\n"
        "change nothing.\n",
    .examples = "profdb ingest --name 2026-11-01 --build 4f2a91c profiles/\n"
                "profdb ingest --each --series nightly archive/*.fdata.zst\n"
                "profdb ingest --name 2026-11-01 --append --skip-bad late-shards/\n",
    .most_operands = ANY_NUMBER,
    .shared = WITH_SERIES,
    .run = run,
};

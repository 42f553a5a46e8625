#include "measure/record.h"
#include "cli/command.h"

#include <unistd.h>

static bool run(struct cli *cli)
{
    struct subject subject = {.profiler = NOT_GIVEN};
    struct recording recording = {&subject, NOT_GIVEN, isatty(STDERR_FILENO)};
    AUTO(ingest_request) request = {&cli->operands, .kind = NOT_GIVEN};
    subject_add_options(&subject, &cli->options);
    options_add(
        &cli->options,
        OPTIONS({"repeat", "N", "how often to run it (default 5, or 1 if COMMAND has {out})",
                 .count = &recording.repeats}));
    ingest_add_options(&request, &cli->options);
    if (!cli_parse(cli, NULL))
        return false;
    if (!recording.repeats)
        return fail_usage(&cli->context.error, "--repeat takes a number above 0");
    subject.command = cli->operands;
    recording.run = request;
    return record(&cli->context, &recording);
}

const struct command record_command = {
    .name = "record",
    .operands = "-- COMMAND...",
    .summary = "Run a command, and store its profile, time and memory as a run",
    .details =
        "Each repeat runs COMMAND once alone, for its wall time, CPU time and peak memory, and\n"
        "once under the profiler. callgrind and dhat count exactly, and so run only once. {out}\n"
        "in COMMAND becomes an empty folder whose files are stored, so any profiler will do.\n"
        "The build is git's HEAD, unless --build is given. The command's output goes to stderr.\n",
    .examples = "profdb record -- ./bench\n"
                "profdb record --with callgrind --series parser -- ./parse big.json\n"
                "profdb record -- python3 -m cProfile -o '{out}/bench.prof' bench.py\n",
    .fewest_operands = 1,
    .most_operands = ANY_NUMBER,
    .shared = WITH_SERIES,
    .run = run,
};

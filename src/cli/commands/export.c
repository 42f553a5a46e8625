#include "query/ops/export.h"
#include "cli/command.h"
#include "profile/sum.h"

static bool run(struct cli *cli)
{
    AUTO(request) request = request_new();
    struct export_request export = {0};
    const struct option_spec options[] = {
        {"to", "FORMAT", "one of the formats above (default: the runs' own, if it is one of them)",
         .text = &export.format},
        {"output", "FILE", "write to FILE, whole or not at all; for source, it may be a directory",
         'o', .text = &export.output},
        {"half-life", "DAYS",
         "halve a run's weight for every DAYS by which it is older than the newest",
         .number = &export.half_life, .positive = true},
        {"on-conflict", NULL,
         "which version to keep of a function that differs between runs (default refuse)",
         .choice = &export.policy, .choices = conflict_policy_names},
        {"force", NULL, "add fdata runs although their binaries differ", .flag = &export.force},
        {0},
    };
    options_add(&cli->options, options);
    request_add_scope_options(&request, &cli->options);
    request_add_metric_option(&request, &cli->options);
    if (!cli_parse(cli, NULL))
        return false;
    request.runs = cli_operand(cli, 0);
    return export_runs(&cli->context, &request, &export);
}

const struct command export_command = {
    .name = "export",
    .operands = "[RUNS]",
    .summary = "Write the sum of runs as a profile",
    .details =
        "Weighted counts are rounded once, after adding. Without RUNS, the latest.\n"
        "\n"
        "  fdata, yaml        BOLT's profiles, from runs of that format\n"
        "  profdata           for clang's -fprofile-use or -fprofile-sample-use\n"
        "  llvm-instr         LLVM's instrumented profile as text, from runs of that format\n"
        "  llvm-sample        LLVM's sampled profile as text, likewise\n"
        "  pprof              for go tool pprof\n"
        "  callgrind          for KCachegrind and callgrind_annotate\n"
        "  folded             stacks for flame graphs, from runs with a call tree\n"
        "  dot                the hot part of the call graph, for Graphviz\n"
        "  symbol-order       for lld's --symbol-ordering-file\n"
        "  call-graph-order   for lld's --call-graph-ordering-file\n"
        "  function-order     for llvm-bolt's --function-order\n"
        "  source             the bytes that ingest --keep-source kept\n",
    .examples = "profdb export latest -o merged.fdata\n"
                "profdb export 'latest~6..latest' --half-life 3 --on-conflict newest -o week.yaml\n"
                "profdb export --to pprof -o latest.pb.gz\n"
                "profdb export 2026-11-01 --to source -o originals/\n",
    .most_operands = 1,
    .shared = WITH_SERIES,
    .run = run,
};

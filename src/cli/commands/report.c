#include "report/report.h"
#include "base/output.h"
#include "cli/command.h"
#include "cli/gate.h"
#include "cli/messages.h"
#include "cli/selection.h"
#include "query/source_text.h"

static struct {
    const char *base, *source, *output;
} settings = {.output = "report.html"};

static const struct option_spec options[] = {
    {"base", "RUNS", "compare with these, as diff does", .text = &settings.base},
    {"source", "DIR", "show the source files under DIR, coloured by cost",
     .text = &settings.source},
    {"output", "FILE", "where to write, or - for standard output (default report.html)", 'o',
     .text = &settings.output},
    {0},
};

static bool run(struct session *session)
{
    AUTO(runs) runs = {0};
    AUTO(runs) base = {0};
    const char *text = session_operand(session, 0, "latest");
    if (!session_check_output(session, settings.output) ||
        (settings.source && !source_check_directory(settings.source, &session->error)) ||
        !(settings.base
              ? select_sides(session, settings.base, text, &base, &runs)
              : select_runs(session, text, &runs) && session_choose_metric(session, &runs)))
        return false;

    struct report_request request = {
        {&runs, session_describe(session, &runs)}, {0}, gate_settings(session), settings.source};
    if (settings.base)
        request.base = (struct compared_runs){&base, session_describe(session, &base)};
    AUTO(buffer) page = {0};
    AUTO(output) output = {0};
    if (!report_write(session->store, &request, &page, &session->error) ||
        !session_finish(session) || !output_open(&output, settings.output, &session->error))
        return false;
    buffer_flush(&page, output.stream);
    if (!output_commit(&output, &session->error))
        return false;
    if (output.path)
        say("wrote %s", settings.output);
    return true;
}

const struct command report_command = {
    .name = "report",
    .operands = "[RUNS]",
    .summary = "Write an HTML report that needs no server",
    .details =
        "It has the totals, a table of functions with their callers, trends and control flow,\n"
        "and a flame graph where the format has a call tree. Without RUNS, the latest.\n",
    .examples = "profdb report -o report.html\n"
                "profdb report latest --base @baseline -o report.html\n"
                "profdb report prog.prof --source src -o report.html\n",
    .most_operands = 1,
    .shared = WITH_SERIES | WITH_METRIC,
    .options = options,
    .run = run,
};

#include "measure/bisect.h"
#include "cli/command.h"
#include "print/comparison.h"

static const struct column lines_layout[] = {
    {"delta", NULL, STYLE_SIGNED_AMOUNT},
    {"function", NULL, STYLE_NAME},
    {"file"},
    {"line"},
    {"source"},
    {0},
};

static const struct column commits_layout[] = {{"commit"}, {"subject"}, {0}};

static void print_for_people(struct cli *cli, struct answer *answer)
{
    const struct printer *printer = &cli->printer;
    AUTO(rows) commits = rows_take(answer_rows(answer, "commits"));
    print_diff(printer, answer, (size_t)cli_limit(cli, SCREENFUL_OF_A_SECTION) ?: SIZE_MAX);
    putchar('\n');
    if (rows_count(answer_rows(answer, "lines"))) {
        print_rows(printer, answer_rows(answer, "lines"), lines_layout);
        putchar('\n');
    }
    print_note(printer, "%s", rows_string(answer_rows(answer, "search"), 0, "sentence"));
    if (rows_count(&commits))
        print_first_rows(printer, &commits, commits_layout, cli_limit(cli, SCREENFUL));
}

static bool run(struct cli *cli)
{
    static const struct section sections[] = {{"summary", .is_object = true},
                                              {"functions"},
                                              {"edited_functions"},
                                              {"series"},
                                              {"causes"},
                                              {"results"},
                                              {"search", .is_object = true},
                                              {"lines"},
                                              {"commits"},
                                              {0}};
    AUTO(request) rules = request_new();
    AUTO(answer) answer = {0};
    struct bisect_request request = {
        .subject.profiler = NOT_GIVEN, .budget = NOT_GIVEN, .rules = &rules};
    const struct option_spec options[] = {
        {"setup", "LINE", "a line of shell that builds a commit, in its checkout",
         .text = &request.setup},
        {"ends-only", NULL, "only judge NEW against BASE, as a gate for a pull request",
         .flag = &request.ends_only},
        {"budget", "SECONDS", "start no more runs after so long (default 3600)",
         .number = &request.budget},
        {0},
    };
    options_add(&cli->options, options);
    subject_add_options(&request.subject, &cli->options);
    operation_add_options(&diff_operation, &rules, &cli->options);
    if (!cli_parse(cli, NULL))
        return false;
    if (rules.function || rules.base_last >= 0)
        return fail_usage(&cli->context.error, "--function and --base-last are for diff alone");
    request.base = cli_operand(cli, 0);
    request.new = cli_operand(cli, 1);
    request.subject.command.list.items = cli->operands.list.items + 2;
    request.subject.command.list.count = cli->operands.list.count - 2;
    if (!bisect(&cli->context, &request, &answer))
        return false;

    cli->printer.unit = answer.unit;
    cli->status = answer.fails_gate ? EXIT_REGRESSION : EXIT_SUCCESS;
    if (prints_for_people(&cli->printer))
        print_for_people(cli, &answer);
    else if (cli->printer.format == FORMAT_JSON)
        print_sections(&cli->printer, &answer, sections);
    else
        print_rows(&cli->printer, answer_rows(&answer, "commits"), NULL);
    return true;
}

const struct command bisect_command = {
    .name = "bisect",
    .operands = "BASE NEW -- COMMAND...",
    .summary = "Find the commit that made a command slower",
    .details =
        "BASE and NEW are commits of the repository here, or of --repo. Each commit is built with\n"
        "--setup in a scratch checkout, and COMMAND is measured there as `record` would. The two\n"
        "ends run in turn until the gate's answer is settled. If NEW fails it, the search follows\n"
        "the cause's own cost, and skips commits that do not build. A search that is interrupted,\n"
        "or spends its budget, keeps its runs beside the warehouse, and goes on where it "
        "stopped.\n",
    .examples =
        "profdb bisect v1.4 HEAD --setup make -- ./bench\n"
        "profdb bisect HEAD^ HEAD --ends-only --fail --with callgrind --setup make -- ./bench\n",
    .fewest_operands = 3,
    .most_operands = ANY_NUMBER,
    .shared = WITH_ROWS,
    .run = run,
};

#include "cli/command.h"
#include "print/commits.h"
#include "print/comparison.h"
#include "print/suite.h"

static const struct column places_layout[] = {
    {"delta", NULL, STYLE_SIGNED_AMOUNT},
    {"delta_pct", "change", STYLE_SIGNED_PERCENT},
    {"base_value", "base", STYLE_AMOUNT},
    {"new_value", "new", STYLE_AMOUNT},
    {"location", NULL, STYLE_PLAIN},
    {"base_location", "was", STYLE_PLAIN},
    {0},
};

static const struct column lines_layout[] = {
    {"delta", NULL, STYLE_SIGNED_AMOUNT},
    {"base_value", "base", STYLE_AMOUNT},
    {"new_value", "new", STYLE_AMOUNT},
    {"file", NULL, STYLE_PLAIN},
    {"line", NULL, STYLE_PLAIN},
    {"base_line", "was", STYLE_PLAIN},
    {0},
};

static const struct column callees_layout[] = {
    {"delta", NULL, STYLE_SIGNED_AMOUNT},
    {"base_value", "base", STYLE_AMOUNT},
    {"new_value", "new", STYLE_AMOUNT},
    {"base_calls", "base calls", STYLE_COUNT},
    {"new_calls", "new calls", STYLE_COUNT},
    {"function", NULL, STYLE_NAME},
    {0},
};

static void print_function(const struct printer *printer, struct answer *answer)
{
    static const struct section sections[] = {{"summary", .is_object = true},
                                              {"functions", diff_layout},
                                              {"blocks", places_layout},
                                              {"edges", places_layout},
                                              {"callees", callees_layout},
                                              {"lines", lines_layout},
                                              {0}};
    const struct judged_list *judged = &answer->comparison->functions;
    const char *cause = judged->list.count ? judged->list.items->cause : NULL;
    print_diff_totals(printer, &answer->comparison->summary);
    if (cause &&
        !same_string(cause, rows_string(answer_rows(answer, "function"), 0, "stable_name")))
        print_note(printer, "This change is a symptom. Its cause is %s.", cause);
    print_sections(printer, answer, sections);
    print_commits(printer, answer);
}

static bool run(struct cli *cli)
{
    static const struct section sections[] = {{"summary", .is_object = true},
                                              {"functions"},
                                              {"edited_functions"},
                                              {"series"},
                                              {"causes"},
                                              {"results"},
                                              {0}};
    AUTO(request) request = request_new();
    AUTO(answer) answer = {0};
    if (!cli_parse_request(cli, &diff_operation, &request))
        return false;
    bool for_people = prints_for_people(&cli->printer);
    if (for_people) /* their rows are grouped by cause, and only then cut short */
        request.limit = request.function ? cli_limit(cli, SCREENFUL_OF_A_SECTION) : 0;
    if (!cli_ask(cli, &diff_operation, &request, &answer))
        return false;

    if (request.function)
        print_function(&cli->printer, &answer);
    else if (for_people)
        (answer.is_of_suite ? print_suite_diff : print_diff)(
            &cli->printer, &answer, (size_t)cli_limit(cli, SCREENFUL) ?: SIZE_MAX);
    else if (cli->printer.format == FORMAT_JSON)
        print_sections(&cli->printer, &answer, sections);
    else
        print_rows(&cli->printer, answer_rows(&answer, "functions"), NULL);
    return true;
}

const struct command diff_command = {
    .name = "diff",
    .operands = "BASE NEW",
    .summary = "Compare two builds: what got slower, and what caused it",
    .details =
        "BASE and NEW are runs or files. Several runs on a side are repeats of one build, from\n"
        "which the noise is learned. Runs of several series are a suite: each series is compared\n"
        "with itself, and one that NEW lacks fails the gate.\n"
        "The net is the change of the total on equal work, with a 95% interval. It decides "
        "whether\n"
        "the build is slower, and the functions say why. If every run has the same input, say so\n"
        "with --workload fixed.\n",
    .examples = "profdb diff old.yaml new.yaml\n"
                "profdb diff @baseline latest --fail --format markdown\n"
                "profdb diff '*/@baseline' '*/latest' --fail\n"
                "profdb diff branch=main ./pr.fdata --base-last 5\n"
                "profdb diff 'base-*' 'new-*' --function main\n",
    .fewest_operands = 2,
    .most_operands = 2,
    .shared = WITH_SERIES | WITH_ROWS,
    .run = run,
};

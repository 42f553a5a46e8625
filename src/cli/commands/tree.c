#include "cli/command.h"
#include "print/functions.h"

static const struct column layout[] = {
    {"inclusive", NULL, STYLE_AMOUNT},
    {"inclusive_pct", "incl%", STYLE_PERCENT},
    {"self", NULL, STYLE_AMOUNT},
    {"self_pct", "self%", STYLE_PERCENT},
    {"calls", NULL, STYLE_COUNT},
    {"function", NULL, STYLE_NAME},
    {0},
};

static bool run(struct cli *cli)
{
    AUTO(request) request = request_new();
    AUTO(answer) answer = {0};
    if (!cli_parse_request(cli, &tree_operation, &request))
        return false;
    bool for_people = prints_for_people(&cli->printer);
    if (for_people && request.tree.min_pct < 0)
        request.tree.min_pct = 0.5;
    if (!cli_ask(cli, &tree_operation, &request, &answer))
        return false;

    struct rows *nodes = answer_rows(&answer, "nodes");
    if (for_people) {
        tell_namesakes_apart(nodes, answer_rows(&answer, "namesakes"));
        indent_by_depth(nodes);
    }
    print_rows(&cli->printer, nodes, layout);
    size_t too_cheap = (size_t)rows_integer(answer_rows(&answer, "too_cheap"), 0, "subtrees");
    if (too_cheap)
        print_note(&cli->printer, "Left out: %zu under %g%% of the total. --min-pct 0 shows all.",
                   too_cheap, request.tree.min_pct);
    return true;
}

const struct command tree_command = {
    .name = "tree",
    .operands = "[RUNS]",
    .summary = "Show the call tree, where the format has one",
    .details = "Threads and runs are added up. Without RUNS, the latest.\n",
    .examples = "profdb tree prog.prof --min-pct 2\n"
                "profdb tree --focus checksum --depth 3\n"
                "profdb tree --inverted --metric alloc\n",
    .most_operands = 1,
    .shared = WITH_SERIES | WITH_ROWS,
    .run = run,
};

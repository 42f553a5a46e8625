#include "cli/command.h"

#include "cli/arguments.h"

static void add_shared_options(struct cli *cli)
{
    if (cli->command->shared & WITH_ROWS)
        options_add(&cli->options,
                    OPTIONS({"format", NULL, "how to print rows (default table)",
                             .choice = &cli->printer.format, .choices = format_names},
                            {"limit", "N",
                             "at most N rows, or with 0 all (default all, but a screenful of a "
                             "ranking for people)",
                             'n', .count = &cli->limit}));
    if (cli->command->shared & WITH_SERIES)
        options_add(&cli->options, OPTIONS({"series", "S", "the series (default $PROFDB_SERIES)",
                                            .text = &cli->context.series}));
    options_add(&cli->options,
                OPTIONS({"db", "FILE", "the warehouse (default $PROFDB, else ./profiles.db)",
                         .text = &cli->context.warehouse},
                        {"help", NULL, "print this help", 'h', .flag = &cli->wants_help}));
}

static bool check_operands(struct cli *cli)
{
    const struct command *command = cli->command;
    if (cli->operands.list.count < command->fewest_operands)
        return fail_usage(&cli->context.error, "%s needs %s", command->name, command->operands);
    if (cli->operands.list.count > command->most_operands)
        return fail_usage(
            &cli->context.error,
            "unexpected argument '%s' (put a glob in quotes, and join runs with commas)",
            cli_operand(cli, command->most_operands));
    return true;
}

bool cli_parse(struct cli *cli, const struct option_spec *own)
{
    options_add(&cli->options, own);
    add_shared_options(cli);
    if (!arguments_parse(&cli->options, cli->count, cli->arguments, &cli->operands,
                         &cli->context.error))
        return cli->wants_help = false;
    if (cli->wants_help)
        help_for_command(cli->command, &cli->options);
    return !cli->wants_help && check_operands(cli);
}

bool cli_parse_request(struct cli *cli, const struct operation *operation, struct request *request)
{
    operation_add_options(operation, request, &cli->options);
    if (!cli_parse(cli, NULL))
        return false;
    for (size_t i = 0; i < cli->operands.list.count; i++)
        operation_set_operand(operation, i, cli_operand(cli, i), request);
    request->limit = cli_limit(cli, 0);
    return true;
}

bool cli_ask(struct cli *cli, const struct operation *operation, const struct request *request,
             struct answer *answer)
{
    if (!operation_answer(operation, &cli->context, request, answer))
        return false;
    cli->printer.unit = answer->unit;
    if (answer->refusal)
        note(&cli->context, "%s", answer->refusal);
    cli->status = answer->fails_gate ? EXIT_REGRESSION
                  : answer->refusal  ? EXIT_ERROR
                                     : EXIT_SUCCESS;
    return true;
}

int64_t cli_limit(const struct cli *cli, int64_t screenful)
{
    if (cli->limit != NOT_GIVEN)
        return cli->limit;
    return prints_for_people(&cli->printer) ? screenful : 0;
}

const char *cli_operand(const struct cli *cli, size_t position)
{
    return position < cli->operands.list.count ? cli->operands.list.items[position] : NULL;
}

void cli_free(struct cli *cli)
{
    options_free(&cli->options);
    words_free(&cli->operands);
    context_free(&cli->context);
}

#include "base/spool.h"
#include "cli/command.h"
#include "sqlext/script.h"

static bool run(struct cli *cli)
{
    AUTO(script_request) request = {0};
    const struct option_spec options[] = {
        {"file", "F", "read the SQL from F, or with - from standard input", .text = &request.file},
        {"param", "K=V",
         "give :K the value V, as a number if it is written as one and not in single quotes",
         .pairs = &request.parameters},
        {"write", NULL,
         "allow changes; all the statements are one transaction, unless the first is BEGIN, PRAGMA "
         "or VACUUM",
         .flag = &request.write},
        {0},
    };
    if (!cli_parse(cli, options))
        return false;
    request.sql = cli_operand(cli, 0);
    AUTO(result_printer) results = {&cli->printer, (size_t)cli_limit(cli, 0) ?: SIZE_MAX};
    struct spool spool;
    spool_begin(&spool);
    bool ok = script_run(&cli->context, &request, (struct row_sink){print_result_batch, &results});
    return spool_finish(&spool, &cli->context.error) && ok;
}

const struct command sql_command = {
    .name = "sql",
    .operands = "QUERY",
    .summary = "Run any SQL on the warehouse",
    .details =
        "Start from the views function_costs, ranking, call_graph, hot_blocks, hot_edges and\n"
        "deltas. `profdb sql 'SELECT sql FROM sqlite_schema' --format csv` describes every "
        "column.\n",
    .examples =
        "profdb sql 'SELECT run, function, self FROM ranking WHERE rank = 1'\n"
        "profdb sql 'SELECT caller, calls FROM call_graph WHERE callee = :f' --param f=main\n"
        "profdb sql --file question.sql --format json\n",
    .most_operands = 1,
    .shared = WITH_ROWS,
    .run = run,
};

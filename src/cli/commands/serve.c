#include "serve/serve.h"
#include "cli/command.h"

static void print_address(const char *url)
{
    puts(url);
    fflush(stdout);
}

static bool run(struct cli *cli)
{
    AUTO(serve_settings) settings = {"127.0.0.1", 8377, .sql_seconds = 5, .sql_rows = 1000};
    const struct option_spec options[] = {
        {"port", "N", "the port, or 0 for any that is free (default 8377)",
         .count = &settings.port},
        {"listen", "ADDRESS", "the IP address to listen on (default 127.0.0.1)",
         .text = &settings.address},
        {"host", "NAME", "also answer requests for this host name; may be repeated",
         .words = &settings.hosts},
        {"public", NULL, "ask for no token, as behind a proxy that checks who is asking",
         .flag = &settings.is_public},
        {"source", "DIR", "show the source files under DIR", .text = &settings.source},
        {"repo", "DIR", "list the commits of this git repository that touched each cause",
         .text = &settings.repository},
        {"sql-seconds", "S", "how long a query of the SQL box may take (default 5)",
         .number = &settings.sql_seconds, .positive = true},
        {"sql-rows", "N", "how many rows it may show (default 1000)", .count = &settings.sql_rows},
        {0},
    };
    settings.on_listening = print_address;
    return cli_parse(cli, options) && serve(&cli->context, &settings);
}

const struct command serve_command = {
    .name = "serve",
    .summary = "Browse the warehouse in a web browser",
    .details =
        "It prints its address, and serves until it is interrupted. It only reads, and new\n"
        "runs appear with no restart. Only those who have the token in that address can read.\n",
    .examples = "profdb serve\n"
                "profdb serve --port 0 --source src --repo .\n",
    .run = run,
};

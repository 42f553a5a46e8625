/* The table of commands, and the way from a command line to one of them. */
#include "base/fatal.h"
#include "base/output.h"
#include "cli/command.h"
#include "cli/messages.h"
#include "version.h"

#include <signal.h>
#include <unistd.h>

enum { DEFAULT_TIMEOUT_SECONDS = 3600 };

const struct command *const commands[] = {
    &record_command,  &ingest_command, &import_command, &formats_command, &runs_command,
    &top_command,     &show_command,   &tree_command,   &diff_command,    &history_command,
    &changes_command, &bisect_command, &sql_command,    &set_command,     &accept_command,
    &tag_command,     &config_command, &export_command, &merge_command,   &report_command,
    &serve_command,   &rm_command,     &prune_command,  &archive_command, &restore_command,
    &verify_command,  &backup_command, &dump_command,   &upgrade_command, NULL,
};

static void end_at_once(const char *cause)
{
    fprintf(stderr, "profdb: %s\n", cause);
    _exit(EXIT_ERROR); /* SQLite's journal undoes any write that was under way */
}

static const struct command *command_named(const char *name)
{
    const struct command *const *command = commands;
    while (*command && strcmp((*command)->name, name) != 0)
        command++;
    return *command;
}

static int run_command(struct cli *cli)
{
    if ((cli->command->run(cli) || cli->wants_help) &&
        output_commit(&(struct output){.stream = stdout}, &cli->context.error))
        return cli->status;
    say_error(cli);
    if (!cli->context.error.is_usage)
        return EXIT_ERROR;
    say("see `profdb %s --help`", cli->command->name);
    return EXIT_USAGE;
}

static const char *from_environment(const char *name)
{
    const char *value = getenv(name);
    return value && *value ? value : NULL;
}

static struct context context_from_environment(void)
{
    struct context context = {from_environment("PROFDB") ?: "profiles.db",
                              from_environment("PROFDB_SERIES"),
                              .usual_series = from_environment("PROFDB_SERIES"),
                              .reads_files = true,
                              .reads_directories = true,
                              .on_note = say_note,
                              .on_progress = say_progress};
    if (!text_to_count(text_of(getenv("PROFDB_TIMEOUT")), &context.patience))
        context.patience = DEFAULT_TIMEOUT_SECONDS;
    return context;
}

/* Takes the --db in front of the command, and returns the position of the next word. */
static int take_leading_options(struct context *context, int count, char **arguments)
{
    int at = 1;
    for (; at < count; at++) {
        struct text word = text_of(arguments[at]);
        if (text_skip(&word, "--db="))
            context->warehouse = word.data;
        else if (text_is(word, "--db") && at + 1 < count)
            context->warehouse = arguments[++at];
        else
            break;
    }
    return at;
}

static int dispatch(int count, char **arguments)
{
    AUTO(cli) cli = {context_from_environment(), .limit = NOT_GIVEN};
    int at = take_leading_options(&cli.context, count, arguments);
    if (at == count) {
        say("no command given; `profdb --help` lists them");
        return EXIT_USAGE;
    }
    const char *word = arguments[at];
    bool wants_help = !strcmp(word, "--help") || !strcmp(word, "-h") || !strcmp(word, "help");
    if (!strcmp(word, "--version"))
        return puts("profdb " PROFDB_VERSION) < 0;
    if (wants_help && at + 1 == count) {
        help_for_program();
        return EXIT_SUCCESS;
    }

    char *help_request[] = {arguments[at + wants_help], (char[]){"--help"}, NULL};
    cli.command = command_named(help_request[0]);
    if (!cli.command) {
        say("unknown command '%s'; `profdb --help` lists them", help_request[0]);
        return EXIT_USAGE;
    }
    cli.count = wants_help ? 2 : count - at;
    cli.arguments = wants_help ? help_request : arguments + at;
    return cli.command->main ? cli.command->main(cli.count, cli.arguments) : run_command(&cli);
}

int main(int count, char **arguments)
{
    fatal_set_handler(end_at_once);
    memory_keep_freed();
    signal(SIGPIPE, SIG_DFL); /* a reader that has seen enough ends us quietly */
    signal(SIGXFSZ, SIG_IGN); /* a limit on file size is then an error like a full disk */
    if (count > 0 && is_merge_fdata(arguments[0]))
        return merge_command.main(count, arguments);
    return dispatch(count, arguments);
}

/* The table of commands, and the way from a command line to one of them. */
#include "base/output.h"
#include "cli/command.h"
#include "cli/messages.h"
#include "version.h"

#include <signal.h>
#include <unistd.h>

const struct command *const commands[] = {
    &ingest_command, &runs_command,    &top_command,     &show_command, &tree_command,
    &diff_command,   &history_command, &changes_command, &sql_command,  &set_command,
    &export_command, &merge_command,   &report_command,  &rm_command,   &prune_command,
    &verify_command, &backup_command,  &dump_command,    NULL,
};

static void exit_for_lack_of_memory(void)
{
    fputs("profdb: out of memory\n", stderr);
    _exit(EXIT_ERROR); /* SQLite's journal undoes any write that was under way */
}

static const struct command *command_named(const char *name)
{
    const struct command *const *command = commands;
    while (*command && strcmp((*command)->name, name) != 0)
        command++;
    return *command;
}

/* The command's own options, and then the shared ones that it takes. The caller frees them. */
static struct option_spec *options_of(const struct command *command, struct session *session)
{
    const struct {
        unsigned needs;
        struct option_spec option;
    } shared[] = {
        {WITH_METRIC,
         {"metric", "M", "the metric (default: the one that the runs rank by)",
          .text = &session->metric}},
        {WITH_FORMAT,
         {"format", NULL, "how to print rows (default table)", .choice = &session->format,
          .choices = format_names}},
        {WITH_LIMIT,
         {"limit", "N",
          "at most N rows, or with 0 all (default all, but a screenful of a ranking for people)",
          'n', .count = &session->limit}},
        {WITH_SERIES,
         {"series", "S", "the series (default $PROFDB_SERIES)", .text = &session->series}},
        {0,
         {"db", "FILE", "the warehouse (default $PROFDB, else ./profiles.db)",
          .text = &session->path}},
        {0, {"help", NULL, "print this help", 'h', .flag = &session->wants_help}},
        {0, {0}},
    };
    VECTOR(struct option_spec) options = {0};
    for (const struct option_spec *own = command->options; own && own->name; own++)
        vector_push(&options, *own);
    for (const struct option_spec *more = command->more_options; more && more->name; more++)
        vector_push(&options, *more);
    for (size_t i = 0; i < COUNT_OF(shared); i++)
        if (!shared[i].needs || command->shared & shared[i].needs)
            vector_push(&options, shared[i].option);
    return options.items;
}

static bool check_operands(const struct command *command, struct session *session)
{
    size_t count = session->operands.list.count;
    if (count < command->fewest_operands)
        return session_misuse(session, "%s needs %s", command->name, command->operands);
    if (count > command->most_operands)
        return session_misuse(
            session, "unexpected argument '%s' (put a glob in quotes, and join runs with commas)",
            session->operands.list.items[command->most_operands]);
    return true;
}

static int run_command(const struct command *command, struct session *session, int count,
                       char **arguments)
{
    AUTO_FREE struct option_spec *options = options_of(command, session);
    bool succeeded = options_parse(options, count, arguments, &session->operands, &session->error);
    if (!succeeded)
        session->status = EXIT_USAGE;
    else if (session->wants_help)
        help_for_command(command, options);
    else
        succeeded = check_operands(command, session) && command->run(session);

    if (succeeded && output_commit(&(struct output){.stream = stdout}, &session->error))
        return session->status;
    say_error(&session->error);
    if (session->status != EXIT_USAGE)
        return EXIT_ERROR;
    say("see `profdb %s --help`", command->name);
    return EXIT_USAGE;
}

static const char *from_environment(const char *name)
{
    const char *value = getenv(name);
    return value && *value ? value : NULL;
}

/* Takes the --db in front of the command, and returns the position of the next word. */
static int take_leading_options(struct session *session, int count, char **arguments)
{
    int at = 1;
    for (; at < count; at++) {
        struct text word = text_of(arguments[at]);
        if (text_skip(&word, "--db="))
            session->path = word.data;
        else if (text_is(word, "--db") && at + 1 < count)
            session->path = arguments[++at];
        else
            break;
    }
    return at;
}

static int dispatch(int count, char **arguments)
{
    AUTO(session) session = {.limit = NO_LIMIT_GIVEN};
    session.path = from_environment("PROFDB") ?: "profiles.db";
    session.series = from_environment("PROFDB_SERIES");
    int at = take_leading_options(&session, count, arguments);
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
    const struct command *command = command_named(help_request[0]);
    if (!command) {
        say("unknown command '%s'; `profdb --help` lists them", help_request[0]);
        return EXIT_USAGE;
    }
    count = wants_help ? 2 : count - at;
    arguments = wants_help ? help_request : arguments + at;
    return command->main ? command->main(count, arguments)
                         : run_command(command, &session, count, arguments);
}

int main(int count, char **arguments)
{
    memory_on_exhaustion(exit_for_lack_of_memory);
    memory_keep_freed();
    signal(SIGPIPE, SIG_DFL); /* a reader that has seen enough ends us quietly */
    signal(SIGXFSZ, SIG_IGN); /* a limit on file size is then an error like a full disk */
    if (count > 0 && text_starts(text_of(basename(arguments[0])), "merge-fdata"))
        return merge_command.main(count, arguments);
    return dispatch(count, arguments);
}

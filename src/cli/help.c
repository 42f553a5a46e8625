/* --help. The man page and the shell completion are made from what this prints. */
#include "base/buffer.h"
#include "cli/command.h"

enum { HELP_COLUMN = 25, HELP_WIDTH = 88 };

static int new_line(void)
{
    putchar('\n');
    return 0;
}

static void print_entry(struct buffer *term, const char *description)
{
    int column = printf("  %s", buffer_string(term));
    term->size = 0;
    if (column > HELP_COLUMN - 2)
        column = new_line();
    for (struct text rest = text_of(description); rest.size;) {
        struct text word = text_take_word(&rest);
        if (column + 1 + (int)word.size > HELP_WIDTH)
            column = new_line();
        column += printf("%*s%.*s", column < HELP_COLUMN ? HELP_COLUMN - column : 1, "",
                         (int)word.size, word.data);
    }
    puts("");
}

void help_for_program(void)
{
    AUTO(buffer) term = {0};
    puts("Usage: profdb [--db FILE] COMMAND ...\n\n"
         "Keeps profiles in one SQLite file, answers the usual questions about them, and\n"
         "leaves every other question to SQL.\n\nCommands:");
    for (const struct command *const *command = commands; *command; command++) {
        buffer_add(&term, (*command)->name);
        print_entry(&term, (*command)->summary);
    }
    puts("\nRuns:\n"
         "  RUNS is [SERIES/]WHAT; a comma unites several, and & intersects them. WHAT is a\n"
         "  run's name, a glob, latest, latest~N, a range A..B of names, latest~N or dates,\n"
         "  KEY=VALUE for build or a tag, or @SET. A file or directory is read on the spot.\n"
         "\nEnvironment:\n"
         "  PROFDB                 the warehouse, in place of --db (default ./profiles.db)\n"
         "  PROFDB_LLVM_PROFDATA   the llvm-profdata that reads and writes LLVM's binary profiles\n"
         "  PROFDB_PERF            the perf that reads perf.data\n"
         "  PROFDB_SERIES          the series, in place of --series\n"
         "  PROFDB_THREADS         how many threads to use (default: one a core, up to 8)\n"
         "  PROFDB_TIMEOUT         seconds to wait for a locked warehouse (default 3600)\n"
         "  NO_COLOR, COLUMNS      turn colour off; set the width of tables\n"
         "\nExit status:\n"
         "  0 success, 1 error, 2 wrong usage, 3 regression (with --fail or --max-total).\n"
         "\nExamples:\n"
         "  profdb top perf.fdata\n"
         "  profdb ingest --name 2026-11-01 --build 4f2a91c profiles/\n"
         "  profdb top --help\n"
         "  profdb --version");
}

static void print_option(const struct option_spec *option)
{
    AUTO(buffer) term = {0};
    if (option->letter)
        buffer_printf(&term, "-%c, ", option->letter);
    buffer_printf(&term, "--%s%s", option->name, option->implied ? "[=" : option->flag ? "" : " ");
    buffer_add(&term, option->argument);
    for (const char *const *choice = option->choices; choice && *choice; choice++)
        buffer_printf(&term, "%s%s", *choice, choice[1] ? "|" : "");
    buffer_add(&term, option->implied ? "]" : "");
    print_entry(&term, option->help);
}

void help_for_command(const struct command *command, const struct options *options)
{
    printf("Usage: profdb %s [OPTION...]%s%s\n\n%s.\n", command->name, command->operands ? " " : "",
           command->operands ?: "", command->summary);
    if (command->details)
        printf("\n%s", command->details);
    puts("\nOptions:");
    FOR_EACH (option, &options->list)
        print_option(option);
    puts("\nExamples:");
    for (struct text rest = text_of(command->examples); rest.size;) {
        struct text line = text_take_until(&rest, "\n");
        printf("  %.*s\n", (int)line.size, line.data);
    }
}

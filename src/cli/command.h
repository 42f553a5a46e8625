/* What a command is, and what it works with. Its file holds its options, its help and its printing.
 */
#pragma once

#include "base/context.h"
#include "print/print.h"
#include "query/ops/operations.h"

enum { EXIT_ERROR = 1, EXIT_USAGE = 2, EXIT_REGRESSION = 3 };
enum { SCREENFUL = 25, SCREENFUL_OF_A_SECTION = 10 }; /* rows */
enum { ANY_NUMBER = 1 << 30 };

/* Options that several commands take. Their values go into the struct cli. */
enum shared_options {
    WITH_SERIES = 1, /* --series */
    WITH_ROWS = 2,   /* --format and -n */
};

struct cli {
    struct context context; /* first, so that its callbacks can find the rest */
    const struct command *command;
    int count;
    char **arguments;

    struct options options;
    struct words operands;
    struct printer printer;
    int64_t limit; /* may be NOT_GIVEN */
    bool wants_help;
    int status;
    struct {
        double started, drawn; /* seconds; 0 for not yet */
    } progress;
};

struct command {
    const char *name, *operands, *summary;
    const char *details, *examples; /* lines of text, and lines of shell */
    size_t fewest_operands, most_operands;
    unsigned shared;
    /* It starts with cli_parse. On failure, the context holds the error. */
    bool (*run)(struct cli *cli);
    /* In place of `run`, for a command with a syntax of its own. Returns the exit status. */
    int (*main)(int count, char **arguments);
};

/* In the order of the help, and then NULL. */
extern const struct command *const commands[];
extern const struct command ingest_command, runs_command, top_command, show_command, tree_command,
    diff_command, history_command, changes_command, sql_command, set_command, export_command,
    merge_command, report_command, rm_command, prune_command, verify_command, backup_command,
    dump_command, accept_command, tag_command, config_command, archive_command, restore_command,
    serve_command, formats_command, record_command, bisect_command, upgrade_command, import_command;

/* Parses the command line with these options, which may be NULL, those already in `cli->options`,
 * and the shared ones. Also false once it has printed the help that was asked for. */
bool cli_parse(struct cli *cli, const struct option_spec *own);
/* The same for a command that puts a request to an operation. */
bool cli_parse_request(struct cli *cli, const struct operation *operation, struct request *request);
/* Asks, and takes the printer's unit and the exit status from the answer. */
bool cli_ask(struct cli *cli, const struct operation *operation, const struct request *request,
             struct answer *answer);
/* How many rows to print, given how many suit a screen. Both are 0 for all. */
int64_t cli_limit(const struct cli *cli, int64_t screenful);
/* NULL if there are not that many. */
const char *cli_operand(const struct cli *cli, size_t position);
void cli_free(struct cli *cli);

void help_for_program(void);
void help_for_command(const struct command *command, const struct options *options);

/* Whether a program's path makes it a stand-in for LLVM's merge-fdata. */
bool is_merge_fdata(const char *program);

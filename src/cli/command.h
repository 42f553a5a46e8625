/* What a command is. Each has one file, which holds its options, its help and its code. */
#pragma once

#include "cli/options.h"
#include "cli/session.h"

/* Options that several commands take. Their values go into the session. */
enum shared_options {
    WITH_SERIES = 1, /* --series */
    WITH_METRIC = 2, /* --metric */
    WITH_FORMAT = 4, /* --format */
    WITH_LIMIT = 8,  /* -n */
    WITH_ALL = WITH_SERIES | WITH_METRIC | WITH_FORMAT | WITH_LIMIT,
};

enum { ANY_NUMBER = 1 << 30 };

struct command {
    const char *name, *operands, *summary;
    const char *details, *examples; /* lines of text, and lines of shell */
    size_t fewest_operands, most_operands;
    unsigned shared;
    const struct option_spec *options, *more_options; /* the second, it shares with a few others */
    /* On failure, the session holds the error. */
    bool (*run)(struct session *session);
    /* In place of `run`, for a command with a syntax of its own. Returns the exit status. */
    int (*main)(int count, char **arguments);
};

/* In the order of the help, and then NULL. */
extern const struct command *const commands[];
extern const struct command ingest_command, runs_command, top_command, show_command, tree_command,
    diff_command, history_command, changes_command, sql_command, set_command, export_command,
    merge_command, report_command, rm_command, prune_command, verify_command, backup_command,
    dump_command;

void help_for_program(void);
void help_for_command(const struct command *command, const struct option_spec *options);

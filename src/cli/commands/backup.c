#include "base/output.h"
#include "cli/command.h"

#include <unistd.h>

/* SQLite would apply the journal of the file that is replaced to the copy, and so ruin it. */
static bool check_no_journal(struct session *session, const char *path, const char *ending)
{
    const char *journal = arena_printf(&session->arena, "%s%s", path, ending);
    return access(journal, F_OK) != 0 ||
           fail_for(&session->error, journal,
                    "the file to be replaced is in use, or a write to it was interrupted: choose "
                    "another name, or remove both");
}

static bool run(struct session *session)
{
    const char *path = session_operand(session, 0, NULL);
    AUTO(output) output = {0};
    if (!session_check_output(session, path) || !session_open(session, STORE_READ) ||
        !output_open(&output, path, &session->error))
        return false;
    if (!output.temporary)
        return fail_for(&session->error, path, "a backup has to be a regular file");
    if (!check_no_journal(session, output.path, "-journal") ||
        !check_no_journal(session, output.path, "-wal"))
        return false;
    output.durable = true;
    /* With ./ in front, it cannot be taken for a URI. */
    const char *copy =
        arena_printf(&session->arena, "%s%s", output.path[0] == '/' ? "" : "./", output.temporary);
    if (store_backup(session->store, copy, &session->error))
        return output_commit(&output, &session->error);
    session->error.path[0] = '\0';
    return fail_in(&session->error, path);
}

const struct command backup_command = {
    .name = "backup",
    .operands = "FILE",
    .summary = "Write a consistent, compact copy of the warehouse",
    .details = "It is safe beside a running ingest. FILE appears whole or not at all.\n",
    .examples = "profdb backup sunday.db\n",
    .fewest_operands = 1,
    .most_operands = 1,
    .run = run,
};

#include "base/output.h"
#include "cli/command.h"

static bool run(struct session *session)
{
    const char *path = session_operand(session, 0, NULL);
    AUTO(output) output = {0};
    if (!session_check_output(session, path) || !session_open(session, STORE_READ) ||
        !output_open(&output, path, &session->error))
        return false;
    if (!output.temporary)
        return fail_for(&session->error, path, "a backup has to be a regular file");
    output.durable = true;
    if (store_backup(session->store, output.temporary, &session->error))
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

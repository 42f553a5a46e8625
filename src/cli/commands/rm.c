#include "cli/command.h"
#include "cli/messages.h"
#include "cli/selection.h"
#include "embedded.h"

static bool run(struct session *session)
{
    AUTO(runs) runs = {0};
    if (!session_open(session, STORE_WRITE))
        return false;
    FOR_EACH (text, &session->operands.list)
        if (!select_stored(session, (struct selection){.text = *text, .runs = &runs}))
            return false;
    if (!session_query(session, sql_edit_delete_runs, PARAMETERS({"runs", runs_ids(&runs)}),
                       NULL) ||
        !session_query(session, sql_edit_delete_unused_functions, NULL, NULL) ||
        !session_finish(session))
        return false;
    say("deleted %s", session_describe(session, &runs));
    return true;
}

const struct command rm_command = {
    .name = "rm",
    .operands = "RUNS...",
    .summary = "Delete runs",
    .details = "They also leave the sets that they are in.\n",
    .examples = "profdb rm 2026-11-03\n"
                "profdb rm 'experiments/*'\n",
    .fewest_operands = 1,
    .most_operands = ANY_NUMBER,
    .shared = WITH_SERIES,
    .run = run,
};

#include "store/dump.h"
#include "cli/command.h"
#include "cli/messages.h"

static bool run(struct session *session)
{
    const char *directory = session_operand(session, 0, NULL);
    AUTO(runs) all = {0};
    struct dump_tally tally = {0};
    if (!directory[0] || !strcmp(directory, "-") || strstr(directory, "://"))
        return session_misuse(session, "dump needs DIR, a folder of a file system");
    if (!session_open(session, STORE_READ) ||
        !store_list_runs(session->store, NULL, NULL, &all, &session->error) ||
        !dump_prepare(session->store, directory, &all, &session->error))
        return false;
    FOR_EACH (listed, &all.list) {
        /* Each run is read in a transaction of its own, so that an ingest can get in between. */
        if (!store_refresh(session->store, &session->error) ||
            !dump_run(session->store, directory, listed->id, &tally, &session->error))
            return false;
    }
    say("%s: added %zu run%s, renewed %zu, and found %zu there already", directory, tally.added,
        plural(tally.added), tally.renewed, tally.unchanged);
    if (tally.namesakes)
        say("warning: for %zu of those added, another warehouse has dumped a run of the same "
            "series, name and date. Queries count both",
            tally.namesakes);
    return true;
}

const struct command dump_command = {
    .name = "dump",
    .operands = "DIR",
    .summary = "Bring a partitioned copy up to date, for Spark or another cluster engine",
    .details =
        "Writes DIR/TABLE/series=S/date=D/*.jsonl.zst. It adds new runs and renews replaced\n"
        "ones; those that are deleted or pruned here stay there. Many warehouses can share DIR.\n",
    .examples = "profdb dump fleet/\n",
    .fewest_operands = 1,
    .most_operands = 1,
    .run = run,
};

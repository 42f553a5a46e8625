#include "print/changes.h"

#include "compare/tables.h"
#include "print/commits.h"
#include "print/comparison.h"

static const struct column changes_layout[] = {
    {"run", NULL, STYLE_PLAIN},
    {"build", NULL, STYLE_PLAIN},
    {"verdict", NULL, STYLE_VERDICT},
    {"impact_pct", "impact", STYLE_SIGNED_PERCENT},
    {"delta_pct", "change", STYLE_SIGNED_PERCENT},
    {"before", NULL, STYLE_AMOUNT},
    {"after", NULL, STYLE_AMOUNT},
    {"function", NULL, STYLE_NAME},
    {"cause", "caused by", STYLE_PLAIN},
    {"reason", "accepted because", STYLE_PLAIN},
    {0},
};

/* A table names a cause only if it is another function, and has no column for counterparts. */
static void print_list(const struct printer *printer, const struct judged_list *changes)
{
    AUTO(rows) table = tabulate_judged(changes, CHANGES_COLUMNS);
    for (size_t row = 0; row < changes->list.count; row++) {
        const struct judged *change = &changes->list.items[row];
        AUTO(buffer) name = {0};
        if (same_string(change->cause, change->function))
            rows_set(&table, row, "cause", value_null());
        add_name_and_counterpart(&name, change);
        add_what_changed(&name, change);
        rows_set(&table, row, "function", value_text(buffer_string(&name)));
    }
    print_rows(printer, &table, changes_layout);
}

void print_changes(const struct printer *printer, struct answer *answer, size_t limit)
{
    enum { FEWEST_RUNS = 4 };
    struct judged_list *changes = &answer->comparison->functions;
    size_t left_out = judged_keep_last(changes, limit);
    if (changes->list.count)
        print_list(printer, changes);
    else if (answer->run_count < FEWEST_RUNS)
        print_note(printer, "Too few runs: a lasting change needs two before it and two from it "
                            "on. Try `profdb diff`.");
    else
        print_note(printer, "No lasting change of %s in %s.", answer->metric ?: "any result",
                   answer->runs_name);
    if (left_out)
        print_note(printer, "And %zu earlier; -n 0 lists all.", left_out);
    print_commits(printer, answer);
}

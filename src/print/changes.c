#include "print/changes.h"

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
static void word_for_people(struct rows *changes)
{
    for (size_t row = 0; row < rows_count(changes); row++) {
        AUTO(buffer) name = {0};
        if (same_string(rows_string(changes, row, "cause"), rows_string(changes, row, "function")))
            rows_set(changes, row, "cause", value_null());
        add_name_and_counterpart(&name, changes, row);
        rows_set(changes, row, "function", value_text(buffer_string(&name)));
    }
}

void print_changes(const struct printer *printer, struct answer *answer, size_t limit)
{
    enum { FEWEST_RUNS = 4 };
    struct answer_table *changes = answer_table(answer, "changes");
    answer_keep_last(changes, limit == SIZE_MAX ? 0 : (int64_t)limit);
    if (prints_for_people(printer))
        word_for_people(&changes->rows);
    if (rows_count(&changes->rows) || !prints_for_people(printer))
        print_rows(printer, &changes->rows, changes_layout);
    else if (answer->run_count < FEWEST_RUNS)
        print_note(printer, "Too few runs: a lasting change needs two before it and two from it "
                            "on. Try `profdb diff`.");
    else
        print_note(printer, "No lasting change of %s in %s.", answer->metric, answer->runs_name);
    if (changes->left_out)
        print_note(printer, "And %zu earlier; -n 0 lists all.", changes->left_out);
    print_commits(printer, answer);
}

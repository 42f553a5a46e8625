#include "print/comparison.h"

#include "compare/compare.h"
#include "print/commits.h"
#include "print/readable.h"

#include <math.h>

enum { EDITED_NAMED = 3, LONGEST_NAME = 120, ALIKE_OVERLAP = 95 };

const struct column diff_layout[] = {
    {"verdict", NULL, STYLE_VERDICT},
    {"impact_pct", "impact", STYLE_SIGNED_PERCENT},
    {"delta_pct", "change", STYLE_SIGNED_PERCENT},
    {"base_value", "base", STYLE_AMOUNT},
    {"new_value", "new", STYLE_AMOUNT},
    {"function", NULL, STYLE_NAME},
    {"reason", "accepted because", STYLE_PLAIN},
    {0},
};

void add_side(struct buffer *line, const struct rows *summary, const char *side)
{
    const char *build =
        rows_string(summary, 0, same_string(side, "new") ? "new_build" : "base_build");
    const char *runs = rows_string(summary, 0, side);
    add_shortened(line, text_of(runs), LONGEST_NAME);
    if (!build || text_ends(text_of(runs), build))
        return;
    buffer_add(line, " (build ");
    add_shortened(line, text_of(build), LONGEST_NAME);
    buffer_add(line, ")");
}

void print_diff_totals(const struct printer *printer, const struct rows *summary)
{
    AUTO(buffer) line = {0};
    double scale = rows_real(summary, 0, "scale");
    add_side(&line, summary, "new");
    buffer_add(&line, " against ");
    add_side(&line, summary, "base");
    buffer_printf(&line, ": %s ", rows_string(summary, 0, "metric"));
    add_amount(&line, rows_real(summary, 0, "base_total"), printer->unit);
    buffer_add(&line, " to ");
    add_amount(&line, rows_real(summary, 0, "new_total"), printer->unit);
    if (rows_get(summary, 0, "total_pct").type != VALUE_NULL) {
        buffer_add(&line, " (");
        add_percent(&line, rows_real(summary, 0, "total_pct"), true);
        buffer_printf(&line, "), overlap %.1f%%", rows_real(summary, 0, "overlap_pct"));
    }
    buffer_printf(&line,
                  fabs(scale - 1) < 0.0005 ? "." : ". New figures are divided by the scale, %.3f.",
                  scale);
    print_note(printer, "%s", buffer_string(&line));
}

void add_name_and_counterpart(struct buffer *name, const struct rows *functions, size_t row)
{
    const char *counterpart = rows_string(functions, row, "counterpart");
    bool gave = same_string(rows_string(functions, row, "verdict"), "moved") &&
                rows_real(functions, row, "delta_pct") < -5;
    buffer_add(name, rows_string(functions, row, "function"));
    if (counterpart)
        buffer_printf(name, " %s %s", gave ? "→" : "←", counterpart);
}

/* Copies a row for a table, with what the table has no column for written after its name. */
static void add_row(struct rows *table, const struct rows *functions, size_t row,
                    const char *indent)
{
    AUTO(buffer) name = {0};
    buffer_add(&name, indent);
    add_name_and_counterpart(&name, functions, row);
    if (rows_integer(functions, row, "edited"))
        buffer_add(&name, " [edited]");
    rows_add_row(table, rows_row(functions, row));
    rows_set(table, rows_count(table) - 1, "function", value_text(buffer_string(&name)));
}

/* The rows with one cause. The cause has a row of its own only if its own cost changed too. */
struct group {
    const char *cause, *verdict, *reason;
    size_t own_row; /* SIZE_MAX if none */
    VECTOR(size_t) symptoms;
    double impact;
};

static void group_free(struct group *group)
{
    free(group->symptoms.items);
}

static struct group take_group(const struct rows *functions, size_t first, bool *taken,
                               bool is_inclusive)
{
    struct group group = {rows_string(functions, first, "cause"),
                          rows_string(functions, first, "verdict"),
                          rows_string(functions, first, "reason"), SIZE_MAX};
    for (size_t row = first; same_string(rows_string(functions, row, "verdict"), group.verdict);
         row++) {
        if (taken[row] || !same_string(rows_string(functions, row, "cause"), group.cause))
            continue;
        taken[row] = true;
        double impact = rows_real(functions, row, "impact_pct");
        if (!is_inclusive)
            group.impact += impact;
        if (group.own_row == SIZE_MAX &&
            same_string(rows_string(functions, row, "function"), group.cause))
            group.own_row = row;
        else
            vector_push(&group.symptoms, row);
        if (is_inclusive && (row == first || row == group.own_row)) /* they overlap */
            group.impact = impact;
    }
    return group;
}

static void add_group(struct rows *table, const struct rows *functions, const struct group *group)
{
    if (group->own_row != SIZE_MAX) {
        add_row(table, functions, group->own_row, "");
    } else {
        rows_add_nulls(table);
        rows_set(table, rows_count(table) - 1, "verdict", value_text("cause"));
        rows_set(table, rows_count(table) - 1, "function", value_text(group->cause));
    }
    rows_set(table, rows_count(table) - 1, "reason", value_text(group->reason));
    FOR_EACH (row, &group->symptoms) {
        add_row(table, functions, *row, "  ↳ ");
        rows_set(table, rows_count(table) - 1, "reason", value_null());
    }
}

static void print_folded(const struct printer *printer, const char *title, struct rows *table,
                         size_t limit)
{
    printf("<details><summary>%s: %zu</summary>\n\n", title, rows_count(table));
    rows_truncate(table, limit);
    print_rows(printer, table, diff_layout);
    puts("\n</details>\n");
}

static void print_markdown_group(const struct printer *printer, struct answer *answer,
                                 const struct group *group, size_t limit)
{
    const struct rows *functions = answer_rows(answer, "functions");
    AUTO(buffer) line = {0};
    buffer_add(&line, "- **");
    add_short_markdown(&line, group->cause ?: "code without symbols", LONGEST_NAME);
    buffer_printf(&line, "** (%s): ", group->verdict);
    add_percent(&line, group->impact, true);
    buffer_add(&line, " of the total");
    if (group->own_row != SIZE_MAX) {
        buffer_add(&line, "; its cost went from ");
        add_amount(&line, rows_real(functions, group->own_row, "base_value"), printer->unit);
        buffer_add(&line, " to ");
        add_amount(&line, rows_real(functions, group->own_row, "new_value"), printer->unit);
    }
    if (group->reason) {
        buffer_add(&line, ". Accepted because: ");
        add_short_markdown(&line, group->reason, 2 * (size_t)LONGEST_NAME);
    }
    buffer_add(&line, "\n");
    add_markdown_commits(&line, answer, group->cause);
    puts(buffer_string(&line));

    AUTO(rows) table = rows_like(functions);
    FOR_EACH (row, &group->symptoms)
        add_row(&table, functions, *row, "");
    if (group->symptoms.count)
        print_folded(printer, "Symptoms", &table, limit);
}

static void print_functions(const struct printer *printer, struct answer *answer, size_t limit)
{
    const struct rows *functions = answer_rows(answer, "functions");
    bool is_inclusive =
        same_string(rows_string(answer_rows(answer, "summary"), 0, "cost"), "inclusive");
    bool is_markdown = printer->format == FORMAT_MARKDOWN;
    size_t count = rows_count(functions), printed = 0, row = 0;
    AUTO_FREE bool *taken = allocate(count, sizeof *taken);
    AUTO(rows) table = rows_like(functions);
    for (; row < count && printed + rows_count(&table) < limit; row++) {
        if (taken[row])
            continue;
        if (is_markdown ? verdict_named(rows_string(functions, row, "verdict")) > ACCEPTED
                        : !rows_string(functions, row, "cause")) {
            add_row(&table, functions, row, "");
            continue;
        }
        AUTO(group) group = take_group(functions, row, taken, is_inclusive);
        if (is_markdown)
            print_markdown_group(printer, answer, &group, limit);
        else
            add_group(&table, functions, &group);
        printed += is_markdown;
    }
    size_t left_out = rows_count(&table) > limit ? rows_count(&table) - limit : 0;
    for (; row < count; row++)
        left_out += !taken[row];
    rows_truncate(&table, limit);
    if (rows_count(&table) && is_markdown) {
        print_folded(printer, "Other changes", &table, limit);
    } else if (rows_count(&table)) {
        putchar('\n');
        print_rows(printer, &table, diff_layout);
    }
    if (left_out)
        print_note(printer, "And %zu more; -n 0 lists all.", left_out);
}

static void print_edited(const struct printer *printer, struct answer *answer)
{
    size_t count = rows_count(answer_rows(answer, "edited_functions"));
    AUTO(buffer) names = {0};
    for (size_t row = 0; row < count && row < EDITED_NAMED; row++) {
        buffer_add(&names, row ? ", " : "");
        add_shortened(
            &names, text_of(rows_string(answer_rows(answer, "edited_functions"), row, "function")),
            LONGEST_NAME / 2);
    }
    if (count > EDITED_NAMED)
        buffer_printf(&names, " and %zu more", count - EDITED_NAMED);
    if (count)
        print_note(
            printer, "Code changed in %s: %.1f%% of the base profile is stale for the new build.",
            buffer_string(&names), rows_real(answer_rows(answer, "summary"), 0, "stale_pct"));
}

static bool looks_longer(const struct rows *summary)
{
    return verdict_is_worse(rows_string(summary, 0, "verdict")) &&
           same_string(rows_string(summary, 0, "normalize"), "none") &&
           rows_real(summary, 0, "overlap_pct") >= ALIKE_OVERLAP &&
           rows_real(summary, 0, "total_pct") > 2 * (100 - ALIKE_OVERLAP);
}

void print_diff(const struct printer *printer, struct answer *answer, size_t limit)
{
    const struct rows *summary = answer_rows(answer, "summary");
    print_note(printer, "%s", rows_string(summary, 0, "headline"));
    print_diff_totals(printer, summary);
    print_edited(printer, answer);
    if (rows_integer(summary, 0, "thin"))
        print_note(printer,
                   "One %s run on a side is too little for a verdict. Take three runs a side, or "
                   "compare within a series that has five earlier runs.",
                   rows_string(summary, 0, "kind"));
    if (looks_longer(summary))
        print_note(printer, "The runs are not scaled, and their shares are much alike. If the new "
                            "one only did more work, use --normalize total.");
    print_functions(printer, answer, limit);
    if (printer->format == FORMAT_TABLE)
        print_commits(printer, answer);
}

#include "print/comparison.h"

#include "print/commits.h"
#include "print/readable.h"
#include "print/results.h"

#include <math.h>

enum { EDITED_NAMED = 3, LONGEST_NAME = 120 };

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

static void add_side(struct buffer *line, const char *runs, const char *build)
{
    add_shortened(line, text_of(runs), LONGEST_NAME);
    if (!build || text_ends(text_of(runs), build))
        return;
    buffer_add(line, " (build ");
    add_shortened(line, text_of(build), LONGEST_NAME);
    buffer_add(line, ")");
}

void add_sides(struct buffer *line, const struct summary *summary)
{
    add_side(line, summary->new, summary->new_build);
    buffer_add(line, " against ");
    add_side(line, summary->base, summary->base_build);
}

void print_diff_totals(const struct printer *printer, const struct summary *summary)
{
    AUTO(buffer) line = {0};
    double scale = summary->scale;
    add_sides(&line, summary);
    if (!summary->metric) {
        print_note(printer, "%s.", buffer_string(&line));
        return;
    }
    buffer_printf(&line, ": %s ", summary->metric);
    add_amount(&line, summary->base_total, printer->unit);
    buffer_add(&line, " to ");
    add_amount(&line, summary->new_total, printer->unit);
    buffer_add(&line, " (");
    add_percent(&line, summary->total_pct, true);
    buffer_add(&line, ")");
    if (!isnan(summary->overlap_pct))
        buffer_printf(&line, ", overlap %.1f%%", summary->overlap_pct);
    buffer_printf(&line,
                  fabs(scale - 1) < 0.0005 ? "." : ". New figures are divided by the scale, %.3f.",
                  scale);
    print_note(printer, "%s", buffer_string(&line));
}

void add_name_and_counterpart(struct buffer *name, const struct judged *judged)
{
    bool gave = judged->verdict == MOVED && judged->delta_pct < -5;
    buffer_add(name, judged->function);
    if (judged->counterpart)
        buffer_printf(name, " %s %s", gave ? "→" : "←", judged->counterpart);
}

void add_what_changed(struct buffer *name, const struct judged *judged)
{
    if (judged->is_of_other_profile ||
        (judged->measure && !same_string(judged->measure, judged->function)))
        buffer_printf(name, " [%s]", judged->metric ?: judged->measure);
}

static struct rows new_table(void)
{
    struct rows table = {0};
    for (const struct column *column = diff_layout; column->key; column++)
        rows_add_column(&table, column->key);
    rows_add_column(&table, "unit");
    return table;
}

/* What the table has no column for is written after the name. */
static void add_row(struct rows *table, const struct judged *judged, const char *indent,
                    const char *reason)
{
    AUTO(buffer) name = {0};
    buffer_add(&name, indent);
    add_name_and_counterpart(&name, judged);
    buffer_add(&name, judged->is_beneath ? " [with its callees]" : "");
    add_what_changed(&name, judged);
    buffer_add(&name, judged->edited > 0 ? " [edited]" : "");
    rows_add_row(
        table, (struct value[]){value_text(verdict_name(judged->verdict)),
                                value_finite(judged->impact_pct), value_finite(judged->delta_pct),
                                value_rounded(judged->base_value), value_rounded(judged->new_value),
                                value_text(buffer_string(&name)), value_text(reason),
                                value_text(judged->unit)});
}

/* The functions with one cause and one verdict. A finding would keep only a cause's worst. */
struct group {
    const struct judged *first;
    const struct judged *own; /* the cause itself, if its own cost changed too */
    VECTOR(const struct judged *) symptoms;
    double impact;
};

static void group_free(struct group *group)
{
    free(group->symptoms.items);
}

static struct group take_group(const struct comparison *comparison, size_t first, bool *taken)
{
    const struct judged *functions = comparison->functions.list.items;
    struct group group = {&functions[first]};
    for (size_t i = first;
         i < comparison->functions.list.count && functions[i].verdict == group.first->verdict;
         i++) {
        const struct judged *judged = &functions[i];
        if (taken[i] || !same_string(judged->cause, group.first->cause) ||
            judged->metric != group.first->metric)
            continue;
        taken[i] = true;
        if (!group.own && same_string(judged->function, judged->cause))
            group.own = judged;
        else
            vector_push(&group.symptoms, judged);
        group.impact += judged->added_pct;
    }
    if (comparison->summary.is_inclusive) /* they overlap */
        group.impact = (group.own ?: group.first)->impact_pct;
    return group;
}

static void add_group(struct rows *table, const struct group *group)
{
    const struct judged *first = group->first;
    if (group->own)
        add_row(table, group->own, "", first->reason);
    else
        rows_add_row(table, (struct value[]){value_text("cause"), value_null(), value_null(),
                                             value_null(), value_null(), value_text(first->cause),
                                             value_text(first->reason), value_null()});
    FOR_EACH (symptom, &group->symptoms)
        add_row(table, *symptom, "  ↳ ", NULL);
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
    const struct judged *first = group->first;
    AUTO(buffer) line = {0};
    buffer_add(&line, "- **");
    add_short_markdown(&line, first->cause ?: "code without symbols", LONGEST_NAME);
    buffer_printf(&line, "** (%s): ", verdict_name(first->verdict));
    add_percent(&line, group->impact, true);
    buffer_add(&line, " of the total");
    if (first->is_of_other_profile) {
        buffer_add(&line, " ");
        add_short_markdown(&line, first->metric, LONGEST_NAME);
    }
    if (group->own) {
        buffer_add(&line, "; its cost went from ");
        add_amount(&line, group->own->base_value, first->unit);
        buffer_add(&line, " to ");
        add_amount(&line, group->own->new_value, first->unit);
    }
    if (first->reason) {
        buffer_add(&line, ". Accepted because: ");
        add_short_markdown(&line, first->reason, 2 * (size_t)LONGEST_NAME);
    }
    buffer_add(&line, "\n");
    add_markdown_commits(&line, answer, first->cause);
    puts(buffer_string(&line));

    AUTO(rows) table = new_table();
    FOR_EACH (symptom, &group->symptoms)
        add_row(&table, *symptom, "", (*symptom)->reason);
    if (group->symptoms.count)
        print_folded(printer, "Symptoms", &table, limit);
}

static void print_functions(const struct printer *printer, struct answer *answer, size_t limit)
{
    const struct comparison *comparison = answer->comparison;
    bool is_markdown = printer->format == FORMAT_MARKDOWN;
    size_t count = comparison->functions.list.count, printed = 0, row = 0;
    AUTO_FREE bool *taken = allocate(count, sizeof *taken);
    AUTO(rows) table = new_table();
    for (; row < count && printed + rows_count(&table) < limit; row++) {
        const struct judged *judged = &comparison->functions.list.items[row];
        if (taken[row])
            continue;
        if (is_markdown ? judged->verdict > ACCEPTED : !judged->cause) {
            add_row(&table, judged, "", judged->reason);
            continue;
        }
        AUTO(group) group = take_group(comparison, row, taken);
        if (is_markdown)
            print_markdown_group(printer, answer, &group, limit);
        else
            add_group(&table, &group);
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

static void print_edited(const struct printer *printer, const struct comparison *comparison)
{
    size_t count = comparison->edited.list.count;
    AUTO(buffer) names = {0};
    for (size_t row = 0; row < count && row < EDITED_NAMED; row++) {
        buffer_add(&names, row ? ", " : "");
        add_shortened(&names, text_of(comparison->edited.list.items[row].function),
                      LONGEST_NAME / 2);
    }
    if (count > EDITED_NAMED)
        buffer_printf(&names, " and %zu more", count - EDITED_NAMED);
    if (count)
        print_note(printer,
                   "Code changed in %s: %.1f%% of the base profile is stale for the new build.",
                   buffer_string(&names), comparison->summary.stale_pct);
}

void print_diff(const struct printer *printer, struct answer *answer, size_t limit)
{
    const struct summary *summary = &answer->comparison->summary;
    print_note(printer, "%s", summary->headline);
    print_diff_totals(printer, summary);
    print_edited(printer, answer->comparison);
    if (summary->thin > 0 && !summary->is_timed)
        print_note(
            printer,
            "One %s run a side does not show its noise, so a rise is only suspect. Take more "
            "runs, or compare within a series.",
            summary->kind);
    print_results(printer, answer->comparison, limit);
    print_functions(printer, answer, limit);
    if (printer->format == FORMAT_TABLE)
        print_commits(printer, answer);
}

#include "print/commits.h"

#include "print/readable.h"

enum { MOST_NAMED = 5, HASH_DIGITS = 10, LONGEST_SUBJECT = 100 };

static const struct column layout[] = {
    {"cause", NULL, STYLE_NAME}, {"commit"}, {"touched"}, {"subject"}, {0}};

static bool are_of_one_finding(const struct rows *commits, size_t a, size_t b)
{
    return same_string(rows_string(commits, a, "cause"), rows_string(commits, b, "cause")) &&
           same_string(rows_string(commits, a, "build"), rows_string(commits, b, "build"));
}

/* Causes between the same builds share one. */
static void print_searches(const struct printer *printer, const struct rows *commits)
{
    AUTO(buffer) text = {0};
    for (size_t row = 0; row < rows_count(commits); row++) {
        const char *command = rows_string(commits, row, "bisect");
        if (command && !strstr(buffer_string(&text), command))
            buffer_printf(&text, "    %s\n", command);
    }
    if (text.size)
        printf("\nTo find the one commit, fill in how to build and run the program:\n%s%s",
               printer->format == FORMAT_MARKDOWN ? "\n" : "", buffer_string(&text));
}

void print_commits(const struct printer *printer, struct answer *answer)
{
    const struct rows *commits = answer_rows(answer, "commits");
    if (!rows_count(commits) || !prints_for_people(printer))
        return;
    AUTO(rows) table = rows_like(commits);
    for (size_t first = 0, end = 0; first < rows_count(commits); first = end) {
        for (; are_of_one_finding(commits, first, end); end++) {
            if (end - first >= MOST_NAMED)
                continue;
            rows_add_row(&table, rows_row(commits, end));
            rows_set(&table, rows_count(&table) - 1, "commit",
                     (struct value){VALUE_TEXT,
                                    .text = {rows_string(commits, end, "commit"), HASH_DIGITS}});
        }
        if (end - first <= MOST_NAMED)
            continue;
        rows_add_nulls(&table);
        rows_set(&table, rows_count(&table) - 1, "cause", rows_get(commits, first, "cause"));
        rows_set(&table, rows_count(&table) - 1, "subject",
                 value_text(arena_printf(&table.arena, "and %zu older", end - first - MOST_NAMED)));
    }
    putchar('\n');
    print_rows(printer, &table, layout);
    print_searches(printer, commits);
}

void add_markdown_commits(struct buffer *text, struct answer *answer, const char *cause)
{
    AUTO(rows) commits = rows_where(answer_rows(answer, "commits"), "cause", cause);
    size_t count = rows_count(&commits);
    for (size_t row = 0; row < count && row < MOST_NAMED; row++) {
        buffer_printf(text, "  - %.*s ", HASH_DIGITS, rows_string(&commits, row, "commit"));
        add_short_markdown(text, rows_string(&commits, row, "subject"), LONGEST_SUBJECT);
        bool only_file = same_string(rows_string(&commits, row, "touched"), "file");
        buffer_add(text, only_file ? " (touched only its file)\n" : "\n");
    }
    if (count > MOST_NAMED)
        buffer_printf(text, "  - and %zu older\n", count - MOST_NAMED);
    if (count && rows_string(&commits, 0, "bisect"))
        buffer_printf(text, "  - To find the one: `%s`\n", rows_string(&commits, 0, "bisect"));
}

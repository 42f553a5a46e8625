#include "measure/guilty_lines.h"

enum { MOST_LINES = 5 };

static struct value source_of(struct lab *lab, const char *commit, const char *file, int64_t number)
{
    AUTO(buffer) content = {0};
    const char *path = file ? repository_find(&lab->repository, commit, file) : NULL;
    if (!path || number < 1 || !repository_read(&lab->repository, commit, path, &content))
        return value_null();
    struct text rest = buffer_text(&content), line = {0};
    while (number-- > 0)
        line = text_trim(text_take_until(&rest, "\n"));
    return value_text(arena_copy(&lab->context->arena, line.data, line.size));
}

bool find_guilty_lines(struct lab *lab, const struct clue *clue, const char *base, const char *new,
                       struct rows *lines)
{
    AUTO(answer) answer = {0};
    struct request rules = *lab->rules;
    rules.function = clue->cause;
    rules.metric = clue->metric;
    rules.comparison.force = true;
    rows_add_columns(lines, "function file line base_value new_value delta source");
    if (!lab_compare(lab, base, new, rules, &answer)) /* such as a name that two functions have */
        return true;
    const struct rows *all = answer_rows(&answer, "lines");
    for (size_t row = 0; row < rows_count(all) && rows_count(lines) < MOST_LINES; row++) {
        const char *file = rows_string(all, row, "file");
        double least = rows_count(lines) ? rows_real(lines, 0, "delta") / 100 : 0;
        if (rows_real(all, row, "delta") <= least)
            continue;
        rows_add_row(
            lines,
            (struct value[]){
                value_text(clue->cause),
                value_text(file ? repository_find(&lab->repository, new, file) ?: file : NULL),
                rows_get(all, row, "line"), rows_get(all, row, "base_value"),
                rows_get(all, row, "new_value"), rows_get(all, row, "delta"),
                source_of(lab, new, file, rows_integer(all, row, "line"))});
    }
    return true;
}

#include "compare/explain/lines.h"

#include "base/sort.h"
#include "compare/explain/alignment.h"
#include "embedded.h"
#include "profile/name_parts.h"

#include <math.h>

struct source {
    uint64_t key; /* a digest of its path */
    const char *path;
    VECTOR(struct line_cost) lines;
    bool is_paired;
};

/* The function's lines on one side. */
struct sources {
    TABLE(struct source) files;
    struct line_cost unplaced; /* code that the compiler gave no line */
    bool has_lines;            /* whether any function has */
};

static void sources_free(struct sources *sources)
{
    FOR_EACH (file, &sources->files)
        free(file->lines.items);
    table_free(&sources->files);
}

static int by_line(const void *a, const void *b)
{
    return COMPARE(((const struct line_cost *)a)->line, ((const struct line_cost *)b)->line);
}

static void add_cost(struct query *query, struct sources *sources, const char *path,
                     struct line_cost cost)
{
    if (!path || !cost.line) {
        sources->unplaced.cost += cost.cost;
        return;
    }
    struct source *file =
        table_intern(&sources->files, (struct source){text_digest(text_of(path))});
    file->path = file->path ?: arena_string(query->arena, path);
    vector_push(&file->lines, cost);
}

/* Sorts the lines, and makes each one's costs in several runs a mean. */
static void settle(struct source *file, double weight)
{
    size_t kept = 0;
    qsort(file->lines.items, file->lines.count, sizeof *file->lines.items, by_line);
    FOR_EACH (cost, &file->lines) {
        struct line_cost mean = {cost->line, cost->cost / weight};
        if (kept && file->lines.items[kept - 1].line == mean.line)
            file->lines.items[kept - 1].cost += mean.cost;
        else
            file->lines.items[kept++] = mean;
    }
    file->lines.count = kept;
}

/* Lines belong to one build, so only the runs of the side's last are read. */
static bool read_side(struct query *query, const struct runs *side, struct value functions,
                      double scale, struct sources *sources)
{
    double weight = 0;
    FOR_EACH (run, &side->list) {
        AUTO(rows) any = {0};
        AUTO(rows) lines = {0};
        const struct parameter *parameters =
            PARAMETERS({"run", value_integer(run->id)}, {"functions", functions});
        if (!same_string(run->build, vector_last(&side->list)->build) || run->weight == 0)
            continue;
        if (!query_rows(query, sql_compare_any_line, parameters, &any) ||
            !query_rows(query, query_function_lines, parameters, &lines))
            return false;
        if (!rows_count(&any))
            continue;
        weight += run->weight;
        for (size_t row = 0; row < rows_count(&lines); row++)
            add_cost(query, sources, rows_string(&lines, row, "file"),
                     (struct line_cost){rows_integer(&lines, row, "line"),
                                        run->weight * rows_real(&lines, row, "value")});
    }
    sources->has_lines = weight > 0;
    sources->unplaced.cost /= sources->has_lines ? weight * scale : 1;
    FOR_EACH (file, &sources->files) {
        settle(file, weight * scale);
        if (file->lines.count <= MOST_ALIGNED_LINES)
            continue;
        note(query->context, "note: lines are not compared: the function has more than %d in %s",
             MOST_ALIGNED_LINES, file->path);
        sources->has_lines = false;
    }
    return true;
}

static size_t likeness_of_paths(const struct source *base, const struct source *new)
{
    return path_common_ending(text_of(base->path), text_of(new->path));
}

/* How many lines cost just what they did, if most do. */
static size_t likeness_of_costs(const struct source *base, const struct source *new)
{
    size_t kept = 0;
    FOR_EACH (old, &base->lines) {
        bool is_kept = false;
        FOR_EACH (line, &new->lines)
            is_kept |= costs_are_equal(old, line);
        kept += is_kept;
    }
    return 2 * kept > base->lines.count ? kept : 0;
}

static void pair_sources(struct source *base, struct source *new)
{
    base->is_paired = new->is_paired = true;
    base->path = new->path;
    align_lines(base->lines.items, base->lines.count, new->lines.items, new->lines.count);
}

/* Pairs the two that are most alike, of those that are left. */
static bool pair_likest(struct sources *base, struct sources *new,
                        size_t (*likeness)(const struct source *, const struct source *))
{
    struct source *best_old = NULL, *best_file = NULL;
    size_t most = 0;
    FOR_EACH (old, &base->files)
        FOR_EACH (file, &new->files) {
            size_t alike = old->is_paired || file->is_paired ? 0 : likeness(old, file);
            if (alike > most) {
                best_old = old;
                best_file = file;
                most = alike;
            }
        }
    if (most)
        pair_sources(best_old, best_file);
    return most;
}

/* Two builds are often made in two directories, and a file may have been renamed. */
static void pair_files(struct sources *base, struct sources *new)
{
    if (base->files.count == 1 && new->files.count == 1)
        pair_sources(base->files.items, new->files.items);
    while (pair_likest(base, new, likeness_of_paths))
        continue;
    while (pair_likest(base, new, likeness_of_costs))
        continue;
}

static struct value number_of(const struct line_cost *line)
{
    return line && line->line ? value_integer(line->line) : value_null();
}

static void add_row(struct rows *lines, const char *path, const struct line_cost *base,
                    const struct line_cost *new)
{
    double before = base ? round(base->cost) : 0, after = new ? round(new->cost) : 0;
    if (before != after)
        rows_add_row(lines, (struct value[]){value_text(path), number_of(new ?: base),
                                             value_rounded(before), value_rounded(after),
                                             value_rounded(after - before), number_of(base)});
}

static int largest_first(const void *lines, uint32_t a, uint32_t b)
{
    return COMPARE(fabs(rows_real(lines, b, "delta")), fabs(rows_real(lines, a, "delta")))
               ?: COMPARE(a, b);
}

static void compare_sources(struct sources *base, struct sources *new, struct rows *lines)
{
    pair_files(base, new);
    FOR_EACH (file, &new->files)
        FOR_EACH (line, &file->lines)
            add_row(lines, file->path, line->partner, line);
    FOR_EACH (file, &base->files)
        FOR_EACH (line, &file->lines)
            if (!line->partner)
                add_row(lines, file->path, line, NULL);
    if (base->files.count || new->files.count)
        add_row(lines, "[unknown]", &base->unplaced, &new->unplaced);
}

bool diff_lines(struct query *query, struct value functions, double scale, struct rows *lines)
{
    AUTO(sources) base = {0};
    AUTO(sources) new = {0};
    AUTO(rows) found = {0};
    rows_add_columns(&found, "file line base_value new_value delta base_line");
    if (!read_side(query, &query->base, functions, 1, &base) ||
        !read_side(query, &query->runs, functions, scale, &new))
        return false;
    if (base.has_lines && new.has_lines)
        compare_sources(&base, &new, &found);
    else if (base.has_lines || new.has_lines)
        note(query->context, "note: lines are not compared: only the %s side has them",
             base.has_lines ? "base" : "new");
    *lines = rows_sorted(&found, largest_first);
    return true;
}

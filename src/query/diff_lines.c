#include "query/diff_lines.h"

#include "base/sort.h"
#include "compare/alignment.h"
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
    bool has_lines; /* whether any function has */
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
        weight += rows_count(&any) ? run->weight : 0;
        for (size_t row = 0; row < rows_count(&lines); row++)
            add_cost(query, sources, rows_string(&lines, row, "file"),
                     (struct line_cost){rows_integer(&lines, row, "line"),
                                        run->weight * rows_real(&lines, row, "value")});
    }
    sources->has_lines = weight > 0;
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

/* Two builds are often made in two directories. */
static struct source *take_counterpart(struct sources *base, const struct source *file)
{
    struct source *best = NULL;
    size_t longest = 0;
    FOR_EACH (other, &base->files) {
        size_t size = path_common_ending(text_of(other->path), text_of(file->path));
        if (!other->is_paired && size > longest) {
            best = other;
            longest = size;
        }
    }
    if (best)
        best->is_paired = true;
    return best;
}

static void add_row(struct rows *lines, const char *path, const struct line_cost *base,
                    const struct line_cost *new)
{
    double before = base ? round(base->cost) : 0, after = new ? round(new->cost) : 0;
    if (before != after)
        rows_add_row(lines, (struct value[]){value_text(path), value_integer((new ?: base)->line),
                                             value_rounded(before), value_rounded(after),
                                             value_rounded(after - before),
                                             base ? value_integer(base->line) : value_null()});
}

static int largest_first(const void *lines, uint32_t a, uint32_t b)
{
    return COMPARE(fabs(rows_real(lines, b, "delta")), fabs(rows_real(lines, a, "delta")))
               ?: COMPARE(a, b);
}

static void compare_sources(struct sources *base, struct sources *new, struct rows *lines)
{
    FOR_EACH (file, &new->files) {
        struct source *old = take_counterpart(base, file);
        if (old) {
            align_lines(old->lines.items, old->lines.count, file->lines.items, file->lines.count);
            old->path = file->path;
        }
        FOR_EACH (line, &file->lines)
            add_row(lines, file->path, line->partner, line);
    }
    FOR_EACH (file, &base->files)
        FOR_EACH (line, &file->lines)
            if (!line->partner)
                add_row(lines, file->path, line, NULL);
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

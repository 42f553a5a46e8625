/* Finding the lasting changes in a series. */
#include "compare/explain.h"
#include "embedded.h"

/* A change has at least this many runs on either side. */
enum { SHORTEST_STRETCH = 2 };

/* The runs that a change is blamed from: `count` of them, from position `first` of the series. */
static struct graph_side side_at(const struct rows *scales, size_t first, size_t count,
                                 int64_t *ids)
{
    struct graph_side side = {ids, count, 0};
    for (size_t i = 0; i < count; i++) {
        ids[i] = rows_integer(scales, first + i, "run_id");
        side.scale += rows_real(scales, first + i, "scale") / (double)count;
    }
    return side;
}

static bool explain_night(struct store *store, struct findings findings,
                          const struct scales *scales, const struct compare_options *options,
                          struct error *error)
{
    int64_t ids[SIDES][SHORTEST_STRETCH];
    size_t night = (size_t)rows_integer(findings.rows, findings.first, "night");
    size_t count =
        same_string(rows_string(&scales->rows, night, "kind"), "exact") ? 1 : SHORTEST_STRETCH;
    findings.sides[BASE] = side_at(&scales->rows, night - count, count, ids[BASE]);
    findings.sides[NEW] = side_at(&scales->rows, night, count, ids[NEW]);
    findings.total = rows_real(findings.rows, findings.first, "total");
    return explain(store, findings, scales, options, error);
}

bool compare_series(struct store *store, struct runs *runs, const struct compare_options *options,
                    struct rows *changes, struct error *error)
{
    AUTO(runs) recorded = {0};
    AUTO(scales) scales = {0};
    AUTO(rows) judged = {0};
    FOR_EACH (run, &runs->list)
        if (run->metric)
            runs_add(&recorded, *run);
    if (!scales_find(store, runs_ids(&recorded), runs_ids(&recorded), options, &scales, error) ||
        !store_query(store, query_changes,
                     PARAMETERS({"scales", value_text(scales.json.data)},
                                {"metric", value_text(options->metric)},
                                {"threshold", value_real(options->threshold)},
                                {"min_impact", value_real(options->min_impact)}),
                     &judged, error))
        return false;

    size_t count = rows_count(&judged), listed = 0;
    for (size_t first = 0, end = 0; first < count; first = end) {
        while (end < count &&
               rows_integer(&judged, end, "night") == rows_integer(&judged, first, "night"))
            end++;
        if (!explain_night(store, (struct findings){&judged, first, end, {"before", "after"}},
                           &scales, options, error))
            return false;
    }
    AUTO_FREE uint32_t *positions = allocate(count, sizeof *positions);
    for (uint32_t row = 0; row < count; row++)
        if (rows_string(&judged, row, "verdict"))
            positions[listed++] = row;
    publish(&judged, positions, listed, changes);
    return true;
}

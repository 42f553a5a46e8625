#include "results/ledger.h"

#include "compare/model/statistics.h"
#include "compare/model/tuning.h"
#include "embedded.h"

#include <math.h>

static struct reading_of_result boil_down(double *repeats, size_t count)
{
    const double usual_size = 0.6745; /* the median one of a normal deviate */
    double middle = median(repeats, count), sum = 0, squares = 0, kept = 0;
    AUTO_FREE double *distances = allocate(count, sizeof *distances);
    for (size_t i = 0; i < count; i++)
        distances[i] = fabs(repeats[i] - middle);
    double most =
        tuning.stray * greater(median(distances, count) / usual_size, tuning.spread * middle);
    for (size_t i = 0; i < count; i++) {
        double distance = repeats[i] - middle;
        if (fabs(distance) > most)
            continue;
        sum += distance;
        squares += distance * distance;
        kept++;
    }
    return (struct reading_of_result){
        (double)count, middle + sum / kept,
        kept > 1 ? greater(squares - sum * sum / kept, 0) / (kept - 1) / kept : 0};
}

/* A result in another unit is another result. */
static struct ledger_line *line_of(struct ledger *ledger, const struct rows *rows, size_t row,
                                   size_t members, struct arena *arena)
{
    enum { MIXER = 31 };
    const char *benchmark = rows_string(rows, row, "benchmark"),
               *measure = rows_string(rows, row, "measure"), *unit = rows_string(rows, row, "unit");
    uint64_t key =
        (text_digest(text_of(benchmark)) * MIXER + text_digest(text_of(measure))) * MIXER +
        text_digest(text_of(unit));
    struct ledger_line *line = table_intern(&ledger->lines, (struct ledger_line){key});
    if (!line->readings)
        *line = (struct ledger_line){key, arena_string(arena, benchmark),
                                     arena_string(arena, measure), arena_string(arena, unit),
                                     allocate(members, sizeof *line->readings)};
    return line;
}

bool run_has_results(const struct run *run, bool *has_results, struct error *error)
{
    AUTO(rows) found = {0};
    bool ok = store_query(run->store, sql_compare_any_result,
                          PARAMETERS({"run", value_integer(run->id)}), &found, error);
    *has_results = rows_count(&found);
    return ok;
}

bool ledger_read(struct ledger *ledger, const struct members *members, struct arena *arena,
                 struct error *error)
{
    FOR_EACH (member, &members->list) {
        const struct parameter *run = PARAMETERS({"run", value_integer(member->run->id)});
        AUTO(rows) lines = {0};
        AUTO(rows) repeats = {0};
        AUTO(rows) machine = {0};
        if (!store_query(member->run->store, sql_compare_machine, run, &machine, error) ||
            !store_query(member->run->store, sql_compare_results, run, &lines, error) ||
            !store_query(member->run->store, sql_compare_repeats, run, &repeats, error))
            return false;
        vector_push(&ledger->machines, arena_string(arena, rows_string(&machine, 0, "value")));
        for (size_t row = 0, next = 0; row < rows_count(&lines); row++) {
            size_t count = (size_t)rows_integer(&lines, row, "repeats");
            AUTO_FREE double *values = allocate(count, sizeof *values);
            for (size_t i = 0; i < count; i++)
                values[i] = rows_real(&repeats, next++, "value");
            line_of(ledger, &lines, row, members->list.count, arena)
                ->readings[member - members->list.items] = boil_down(values, count);
        }
    }
    return true;
}

void ledger_free(struct ledger *ledger)
{
    FOR_EACH (line, &ledger->lines)
        free(line->readings);
    table_free(&ledger->lines);
    free(ledger->machines.items);
}

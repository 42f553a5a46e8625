#include "cli/command.h"
#include "cli/find_function.h"
#include "cli/print.h"
#include "cli/readable.h"
#include "cli/selection.h"
#include "cli/terminal.h"
#include "embedded.h"

#include <math.h>

enum { LONGEST_SPARKLINE = 60 };

static const struct column layout[] = {
    {"run", NULL, STYLE_PLAIN},
    {"build", NULL, STYLE_PLAIN},
    {"taken_at", NULL, STYLE_PLAIN},
    {"self", NULL, STYLE_AMOUNT},
    {"self_pct", "self%", STYLE_PERCENT},
    {"inclusive", NULL, STYLE_AMOUNT},
    {"inclusive_pct", "incl%", STYLE_PERCENT},
    {0},
};

/* Bars start at 0, so that noise looks as small as it is. Several runs may share one. */
static void print_sparkline(struct session *session, const struct rows *history)
{
    static const char *const bars[] = {"▁", "▂", "▃", "▄", "▅", "▆", "▇", "█"};
    size_t count = rows_count(history),
           width = count < LONGEST_SPARKLINE ? count : LONGEST_SPARKLINE;
    double peaks[LONGEST_SPARKLINE] = {0}, highest = 0;
    for (size_t row = 0; row < count; row++) {
        double *peak = &peaks[row * width / count];
        *peak = fmax(*peak, rows_real(history, row, "self"));
        highest = fmax(highest, *peak);
    }
    AUTO(buffer) line = {0};
    const size_t top = COUNT_OF(bars) - 1;
    for (size_t i = 0; i < width; i++)
        buffer_add(&line, bars[highest > 0 ? lround(peaks[i] / highest * (double)top) : 0]);
    buffer_add(&line, "  0 to ");
    add_amount(&line, highest, session->unit);
    print_note(session, "%s %s", buffer_string(&line), session->metric);
}

static bool run(struct session *session)
{
    AUTO(runs) runs = {0};
    AUTO(rows) history = {0};
    struct found_function function;
    if (!select_runs(session, session_operand(session, 1, "*"), &runs) ||
        !session_choose_metric(session, &runs) ||
        !find_function(session, session_operand(session, 0, NULL), &runs, SAME_STABLE_NAME,
                       &function) ||
        !store_expect_scattered_reads(session->store, &session->error) ||
        !session_query(session, query_history,
                       PARAMETERS({"runs", runs_ids(&runs)}, {"functions", function.ids},
                                  {"metric", value_text(session->metric)}),
                       &history) ||
        !session_finish(session))
        return false;
    rows_keep_last(&history, session_limit(session, SIZE_MAX));
    print_note(session, "%s", function.stable_name);
    print_rows(session, &history, layout);
    if (session->format == FORMAT_TABLE && terminal_width() != SIZE_MAX)
        print_sparkline(session, &history);
    return true;
}

const struct command history_command = {
    .name = "history",
    .operands = "FUNCTION [RUNS]",
    .summary = "Show one function's cost over a series",
    .details = "It is followed by its stable name. Without RUNS, the whole series. With -n, the\n"
               "newest N.\n",
    .examples = "profdb history main\n"
                "profdb history main '2026-11-01..' --metric calls --format csv\n",
    .fewest_operands = 1,
    .most_operands = 2,
    .shared = WITH_ALL,
    .run = run,
};

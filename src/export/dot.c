/* The hot part of the call graph, for Graphviz. */
#include "base/utf8.h"
#include "export/calls.h"
#include "export/exporter.h"

#include <inttypes.h>
#include <math.h>

enum { MOST_NODES = 60, LONGEST_LABEL = 60 };

#define LEAST_SHARE 0.1 /* percent */

static double share_of(const struct export *export, int64_t cost)
{
    int64_t total = export->profile->metrics.items[export->metric].total;
    return total > 0 && cost > 0 ? 100 * (double)cost / (double)total : 0;
}

static void add_quoted_text(struct export *export, struct text text)
{
    AUTO(buffer) printable = {0};
    utf8_add_printable(&printable, text);
    struct text rest = buffer_text(&printable);
    for (size_t length = 0; rest.size && length < LONGEST_LABEL; length++) {
        const char *start = rest.data;
        int32_t c = utf8_take(&rest);
        buffer_add(&export->text, c == '"' || c == '\\' ? "\\" : "");
        buffer_add_text(&export->text,
                        c == '&' ? text_of("&amp;") : text_between(start, rest.data));
    }
    buffer_add(&export->text, rest.size ? "…" : "");
}

static void add_node(struct export *export, uint32_t function, struct cost cost)
{
    buffer_printf(&export->text, "  f%" PRIu32 " [label=\"", function);
    add_quoted_text(export, export_name(export, function));
    if (cost.self != UNKNOWN)
        buffer_printf(&export->text, "\\nself %.1f%%", share_of(export, cost.self));
    if (cost.inclusive != UNKNOWN)
        buffer_printf(&export->text, "\\ninclusive %.1f%%", share_of(export, cost.inclusive));
    buffer_printf(&export->text, "\", fillcolor=\"0.07 %.2f 1\"];\n",
                  0.8 * sqrt(fmin(1, share_of(export, cost.self) / 100)));
}

/* An arc is as thick as its cost, or where none is known, as its number of calls. */
static void add_arc(struct export *export, const struct call *call, int64_t cost)
{
    double weight = cost ? sqrt(fmin(1, share_of(export, cost) / 100))
                         : log10(1 + fmax(0, (double)call->count)) / 10;
    buffer_printf(&export->text, "  f%" PRIu32 " -> f%" PRIu32 " [penwidth=%.1f, label=\"",
                  call->key.caller, call->key.callee, 1 + 3 * weight);
    if (cost)
        buffer_printf(&export->text, " %.1f%%\\n", share_of(export, cost));
    if (call->count != UNKNOWN)
        buffer_printf(&export->text, " %" PRId64 "×", call->count);
    buffer_add(&export->text, "\"];\n");
}

static bool write_dot(struct export *export)
{
    const struct profile *profile = export->profile;
    AUTO(calls) calls = calls_collect(profile);
    AUTO_FREE uint32_t *order = functions_by_cost(profile, export->metric, true);
    AUTO_FREE bool *shown = allocate(profile->functions.count, sizeof *shown);
    buffer_add(&export->text, "digraph profile {\n  node [shape=box, style=filled];\n");
    size_t count = 0;
    for (; count < MOST_NODES && order[count]; count++) {
        struct cost cost = profile_cost(profile, OF_FUNCTION, order[count], export->metric);
        if (fmax(share_of(export, cost.self), share_of(export, cost.inclusive)) < LEAST_SHARE)
            break;
        shown[order[count]] = true;
        add_node(export, order[count], cost);
    }
    FOR_EACH (call, &calls.pairs)
        if (shown[call->key.caller] && shown[call->key.callee] &&
            (call->count || *call_cost(&calls, call, export->metric)))
            add_arc(export, call, *call_cost(&calls, call, export->metric));
    buffer_printf(&export->text, "  label=\"The %zu costliest of %zu functions, by ", count,
                  profile->functions.count - 1);
    add_quoted_text(export,
                    profile->strings.items[profile->metrics.items[export->metric].key].text);
    buffer_add(&export->text, "\";\n}\n");
    return true;
}

const struct exporter dot_exporter = {"dot", write_dot};

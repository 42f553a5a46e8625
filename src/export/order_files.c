/* The three files that tell lld and llvm-bolt in which order to lay functions out. */
#include "base/name_counts.h"
#include "export/calls.h"
#include "export/exporter.h"
#include "profile/symbol.h"

#include <inttypes.h>

/* Empty for what the binary does not define: a stub, or an address without a symbol. */
static struct text defined_symbol(const struct profile *profile, uint32_t function)
{
    enum symbol_kind kind = profile->functions.items[function].key.kind;
    struct text symbol = symbol_without_aliases(profile_symbol(profile, function));
    bool is_defined = (kind == SYMBOL_LINKER || kind == SYMBOL_LOCAL) &&
                      !text_find(symbol, "@PLT") && !text_find(symbol, "@plt") &&
                      !text_starts(symbol, "__BOLT_") && !text_find(symbol, "\n");
    return is_defined ? symbol : text_of("");
}

static bool require_symbols(struct export *export)
{
    for (uint32_t function = 1; function < export->profile->functions.count; function++)
        if (defined_symbol(export->profile, function).size)
            return true;
    return fail(export->error,
                "an order file needs the binary's own symbols, which only BOLT's profiles have, "
                "and this is %s",
                export->profile->header.format);
}

/* A function without a branch has no cost, but it ran if it was called. */
static bool has_run(const struct profile *profile, uint32_t function)
{
    FOR_EACH (metric, &profile->metrics)
        if (profile_cost(profile, OF_FUNCTION, function, table_id(&profile->metrics, metric)).self >
            0)
            return true;
    return false;
}

static bool write_names(struct export *export, struct text (*spell)(struct text symbol))
{
    const struct profile *profile = export->profile;
    AUTO(name_counts) written = {0};
    AUTO_FREE uint32_t *order = functions_by_cost(profile, export->metric, false);
    for (const uint32_t *function = order; *function; function++) {
        struct text name = spell(defined_symbol(profile, *function));
        if (name.size && has_run(profile, *function) && ++*name_count(&written, name) == 1)
            buffer_printf(&export->text, "%.*s\n", (int)name.size, name.data);
        export_flush(export);
    }
    return true;
}

static bool write_symbol_order(struct export *export)
{
    return require_symbols(export) && write_names(export, symbol_for_linker);
}

static bool write_function_order(struct export *export)
{
    return require_symbols(export) && write_names(export, symbol_without_aliases);
}

/* lld adds up the lines of one pair itself, and cannot read a name with a space in it. */
static bool write_call_graph_order(struct export *export)
{
    const struct profile *profile = export->profile;
    AUTO(calls) calls = calls_collect(profile);
    if (!require_symbols(export))
        return false;
    if (!calls.pairs.count)
        return fail(export->error,
                    "this profile has samples but no calls; --to symbol-order needs none");
    FOR_EACH (call, &calls.pairs) {
        struct text caller = symbol_for_linker(defined_symbol(profile, call->key.caller));
        struct text callee = symbol_for_linker(defined_symbol(profile, call->key.callee));
        if (caller.size && callee.size && call->count > 0 && !text_equal(caller, callee) &&
            !text_find(caller, " ") && !text_find(callee, " "))
            buffer_printf(&export->text, "%.*s %.*s %" PRId64 "\n", (int)caller.size, caller.data,
                          (int)callee.size, callee.data, call->count);
        export_flush(export);
    }
    return true;
}

const struct exporter symbol_order_exporter = {"symbol-order", write_symbol_order};
const struct exporter call_graph_order_exporter = {"call-graph-order", write_call_graph_order};
const struct exporter function_order_exporter = {"function-order", write_function_order};

/* Which of a callgrind file's names mean one function. */
#include "importers/callgrind/graph.h"
#include "importers/common/record.h"

/* Cuts off the recursion level, and the callers that --separate-callers adds. Other writers' names,
 * and Rust's lifetimes, have apostrophes of their own. Returns whether there was a level. */
static bool drop_context(const struct cost_graph *graph, struct text *name)
{
    for (struct text rest = *name; text_take_until(&rest, "'"), rest.size;) {
        struct text before = text_between(name->data, rest.data - 1), following = rest;
        bool is_level = text_only(text_take_until(&following, "'"), DIGITS);
        if (before.size && (is_level || (graph->writer == WRITER_CALLGRIND &&
                                         !strchr("<& ", text_end(before)[-1])))) {
            *name = before;
            return is_level;
        }
    }
    return false;
}

/* Cachegrind lists a function once under each file that it has lines in, and marks none of them as
 * its own. This is the likeliest, for all functions of one name. */
struct home {
    struct name key, file;
    enum claim { CLAIM_NONE, CLAIM_INCLUDED, CLAIM_SOURCE, CLAIM_COMPILED } claim;
    bool is_disputed; /* files that are compiled apart have the name, as static functions may */
};

struct homes {
    TABLE(struct home) table;
};

static void homes_free(struct homes *homes)
{
    table_free(&homes->table);
}

static enum claim claim_of(struct text path)
{
    static const struct {
        const char *ending;
        enum claim claim;
    } claims[] = {{".c", CLAIM_COMPILED},   {".cc", CLAIM_COMPILED},  {".cpp", CLAIM_COMPILED},
                  {".cxx", CLAIM_COMPILED}, {".h", CLAIM_INCLUDED},   {".hh", CLAIM_INCLUDED},
                  {".hpp", CLAIM_INCLUDED}, {".hxx", CLAIM_INCLUDED}, {".inc", CLAIM_INCLUDED}};
    for (size_t i = 0; i < COUNT_OF(claims); i++)
        if (text_ends(path, claims[i].ending))
            return claims[i].claim;
    return !path.size || text_find(path, "/include/") || text_starts(path, "/rustc/")
               ? CLAIM_INCLUDED
               : CLAIM_SOURCE;
}

static bool is_by_cachegrind(const struct cost_graph *graph)
{
    return graph->writer == WRITER_UNNAMED && !graph->sites.count &&
           profile_find_metric(graph->import->profile, "instructions");
}

static struct homes find_homes(const struct cost_graph *graph)
{
    struct homes homes = {0};
    FOR_EACH (activation, &graph->activations) {
        struct home *home = table_intern(&homes.table, (struct home){activation->key.function});
        enum claim claim = claim_of(graph_path(graph, activation->key.file));
        home->is_disputed |= claim == CLAIM_COMPILED && home->claim == CLAIM_COMPILED;
        if (claim > home->claim) {
            home->claim = claim;
            home->file = activation->key.file;
        }
    }
    return homes;
}

static bool find_function(const struct cost_graph *graph, struct activation *activation,
                          struct name file)
{
    struct named_function named = {.symbol = names_text(&graph->names, activation->key.function),
                                   .module =
                                       module_of_path(graph_path(graph, activation->key.object)),
                                   .file = graph_path(graph, file)};
    if (!named.symbol.size)
        named.symbol = text_of("[unknown]");
    activation->is_nested = drop_context(graph, &named.symbol) || activation->key.level;
    return record_function(graph->import, named, &activation->function);
}

bool graph_find_functions(struct cost_graph *graph)
{
    AUTO(homes) homes = is_by_cachegrind(graph) ? find_homes(graph) : (struct homes){0};
    FOR_EACH (activation, &graph->activations) {
        const struct home *home = table_find(&homes.table, activation->key.function);
        if (!find_function(graph, activation,
                           home && !home->is_disputed ? home->file : activation->key.file))
            return false;
    }
    return true;
}

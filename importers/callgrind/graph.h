/* What a callgrind file says, added up but still in its own terms, and the steps from there to a
 * profile. A graph owns its tables, and its strings belong to the profile. */
#pragma once

#include "importers/callgrind/events.h"
#include "importers/callgrind/names.h"

/* A function as one fn= or cfn= names it. */
struct activation {
    struct activation_key {
        struct name object, file, function;
        uint32_t level; /* of recursion, from rec= */
    } key;
    /* Set by graph_find_functions */
    uint32_t function;
    bool is_nested; /* entered while the function is on the stack already */
};

struct own_cost {
    struct own_cost_key {
        uint32_t activation, event;
        struct name file;
        uint64_t line, address; /* one of them at most */
    } key;
    int64_t cost;
};

struct call_site {
    struct call_site_key {
        uint32_t caller, callee, line; /* the first two are activations */
    } key;
    int64_t count;
    uint32_t edge; /* of the profile, once it is recorded */
};

struct call_cost {
    struct call_cost_key {
        uint32_t site, event;
    } key;
    int64_t cost;
};

enum writer { WRITER_UNNAMED, WRITER_CALLGRIND, WRITER_OTHER };

struct cost_graph {
    struct import *import;
    enum writer writer;
    struct names names;
    struct events events;
    TABLE(struct activation) activations;
    TABLE(struct own_cost) own_costs;
    TABLE(struct call_site) sites;
    TABLE(struct call_cost) call_costs;
};

void cost_graph_free(struct cost_graph *graph);
/* Fills in the profile. It takes the next two steps itself. */
bool graph_record(struct cost_graph *graph);

/* Gives each activation its function. */
bool graph_find_functions(struct cost_graph *graph);
/* The inclusive costs of functions and calls in one event, in which recursion counts once. */
void graph_record_inclusive(const struct cost_graph *graph, const uint32_t *cycles, uint32_t event);

/* Valgrind writes ??? for a file or an object that it does not know. */
static inline struct text graph_path(const struct cost_graph *graph, struct name name)
{
    struct text path = names_text(&graph->names, name);
    return text_is(path, "???") ? text_of("") : path;
}

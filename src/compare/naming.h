/* The names of a judgement's functions, which are read only for the few that are reported. */
#pragma once

#include "compare/compare.h"

struct naming {
    const struct judgement *judgement;
    TABLE(struct named_node) nodes;
    struct rows rows; /* stable_name, symbol, module, stable_key and is_ignored */
};

/* Reads those of each function that is listed or has changed, of its cause and of its counterpart.
 */
bool naming_read(struct naming *names, const struct judgement *judgement,
                 const struct compare_options *options, struct error *error);
void naming_free(struct naming *names);

/* A column of the function's row: as that side has it, or else as any run does. Null for node 0. */
struct value naming_get(const struct naming *names, uint32_t node, enum side side,
                        const char *column);

static inline const char *name_of(const struct naming *names, uint32_t node)
{
    return value_as_string(naming_get(names, node, NEW, "stable_name"));
}

/* A function of the judgement with its names and figures, if `total` is that of the base. */
struct judged judged_of(const struct naming *names, uint32_t node, const struct finding *finding,
                        double total, struct arena *arena);

/* Whether the function, or its cause, is one that the options ignore. */
bool is_ignored(const struct naming *names, uint32_t node);
/* Whether the sides have the same code under two names. */
bool is_renamed(const struct naming *names, uint32_t node);
/* Whether the last runs of the sides have other code for it. UNKNOWN if they cannot tell. */
int is_edited(const struct judgement *judgement, uint32_t node);

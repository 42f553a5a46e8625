/* Command-line options as tables, from which both the parser and the help are made. */
#pragma once

#include "base/memory.h"

struct words {
    VECTOR(const char *) list;
};

static inline void words_free(struct words *words)
{
    free(words->list.items);
}

/* Exactly one of the targets is set. */
struct option_spec {
    const char *name;     /* NULL ends a table */
    const char *argument; /* its name in the help */
    const char *help;
    char letter;

    bool *flag;
    const char **text;
    struct words *pairs; /* each KEY=VALUE */
    int64_t *count;      /* a whole number, 0 or more */
    double *number;      /* 0 or more */
    struct words *words; /* of an option that can be repeated */
    int *choice;         /* a position in `choices` */

    const char *const *choices; /* ended by NULL */
    const char *implied;        /* makes the argument optional */
    bool positive;              /* a number must be more than 0 */
};

/* Sets the targets, and collects the other words. `arguments[0]` is the command's name. */
bool options_parse(const struct option_spec *options, int count, char **arguments,
                   struct words *operands, struct error *error);

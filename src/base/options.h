/* Options as tables. A command line, its help and the JSON of an SQL function all go by them. */
#pragma once

#include "base/memory.h"

/* The strings are someone else's. */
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

/* A count or a number that is below 0 was not given. */
enum { NOT_GIVEN = -1 };

struct options {
    VECTOR(struct option_spec) list;
};

#define OPTIONS(...) ((const struct option_spec[]){__VA_ARGS__, {0}})

/* `table` may be NULL. */
void options_add(struct options *options, const struct option_spec *table);
/* NULL if there is none of that name. */
const struct option_spec *options_find(const struct options *options, const char *name);
void options_free(struct options *options);

/* Sets the target from a value, which it may keep. A flag needs none. Fails as wrong usage. */
bool option_set(const struct option_spec *option, const char *value, struct error *error);

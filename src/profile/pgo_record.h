/*
 * The records of a profile for LLVM's profile-guided optimization.
 *
 * They form a tree that mirrors LLVM's text, and hold all that it takes to write that text again.
 * Costs, frames and shapes are derived from them.
 */
#pragma once

#include "base/table.h"

/* Siblings are written in this order. A warehouse stores these numbers. */
enum pgo_kind {
    PGO_STREAM,   /* how many temporal traces were seen, kept or not */
    PGO_TRACE,    /* the names of functions in the order of their first calls, and a weight */
    PGO_FUNCTION, /* if sampled, with its total, and its calling context as the name */
    PGO_COUNTER,
    PGO_BITMAP, /* one byte of MC/DC coverage */
    PGO_SITE,   /* where values are profiled; the count is of the records that were added */
    PGO_VALUE, /* a function, a size or a vtable that a site saw; if sampled, a vtable at a place */
    PGO_HEAD,  /* the samples at a function's entry */
    PGO_LINE,
    PGO_TARGET,  /* a function that a line calls */
    PGO_INLINED, /* an inlined call, with its total */
};
enum { PGO_KINDS = PGO_INLINED + 1 };

/* The discriminators of sites, with LLVM's numbers. */
enum pgo_value_kind { VALUES_ARE_CALLEES, VALUES_ARE_SIZES, VALUES_ARE_VTABLES, VALUE_KINDS };

/* The value that stands for any address without a name. A site may list it several times. */
#define PGO_EXTERNAL_SYMBOL "** External Symbol **"

/* In place of its first counter, an instrumented function may have one of these marks. They are its
 * attributes, whose bits add up so that hot wins. In a file, warm is 2^64-2 and hot is 2^64-1. */
enum { PGO_WARM = 1, PGO_HOT = 3 };

struct pgo_record {
    struct pgo_key {
        uint32_t parent; /* its position plus 1, or 0 at the top. It comes before its children */
        enum pgo_kind kind;
        uint32_t function, name;
        uint32_t place; /* an index, a probe, or a line counted from the function's first */
        /* Tells apart records of one place. For an instrumented function, it is a digest of how
         * many counters, bitmap bytes and sites it has. */
        uint32_t discriminator;
        uint64_t hash; /* of a function's control flow, or 0 */
    } key;
    int64_t count;
    uint32_t attributes; /* a mark, or those of a sampled function, as its first input has them */
    uint32_t last_input; /* the number of the newest input that has it */
};

struct pgo {
    TABLE(struct pgo_record) records;
    /* What an importer lists, in place of `records`. That saves hashing them twice in a profile
     * that is only read to be added to another. See pgo_settle. */
    VECTOR(struct pgo_record) loose;
    /* The counters of the loose functions, in turn. Such a function's place says how many it has.
     */
    VECTOR(int64_t) loose_counters;
    uint32_t last_input, traces;
};

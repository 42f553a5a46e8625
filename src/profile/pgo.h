/* Arithmetic on the records of LLVM's profiles, by the rules of `llvm-profdata merge`. */
#pragma once

#include "profile/sum.h"

/* The flags that a header may have. The first six are spelled as in LLVM's text. */
#define PGO_FRONT_END "fe"
#define PGO_IR "ir"
#define PGO_CS_IR "csir"
#define PGO_ENTRY_FIRST "entry_first"
#define PGO_LOOP_ENTRIES "instrument_loop_entries"
#define PGO_COVERAGE "single_byte_coverage"
#define PGO_SAMPLED "sampled"
#define PGO_CONTEXTS "contexts"
#define PGO_PROBES "probes"

/* Whether the profile is one of LLVM's, by its flags. */
bool pgo_is_profile(const struct header *header);
/* Fails if the same counter or line would mean something else in each. */
bool pgo_check_headers(const struct header *a, const struct header *b, struct error *error);
/* Whether a function's first counter says how often it was entered. */
bool pgo_counts_entries(const struct header *header);

/* In a profile with the flag csir: whether a function's counters were put in after inlining. */
static inline bool pgo_is_after_inlining(const struct pgo_record *function)
{
    return function->key.hash >> 60 & 1;
}

/* Whether its count is of events, and so grows with a weight. */
static inline bool pgo_takes_weight(enum pgo_kind kind)
{
    return kind != PGO_STREAM && kind != PGO_TRACE && kind != PGO_BITMAP && kind != PGO_SITE;
}

/* Turns the loose records into proper ones. Only pgo_add and profile_scale can do without. */
void pgo_settle(struct profile *profile);

/* `functions` and `strings` give the position in the sum for each one of the part. */
void pgo_add(struct profile *sum, const struct profile *part, const uint32_t *functions,
             const uint32_t *strings);

/*
 * Completes a sum, in which a function may have several versions. Refusal keeps all that LLVM can
 * hold side by side, and fails if there are others. The other policies choose among them, with a
 * warning. The shapes are then made anew, one for each function's hash.
 */
bool pgo_finish(struct profile *profile, enum conflict_policy policy, struct error *error);

/* One level of a calling context, such as "main:3.1" in "main:3.1 @ parse". */
struct pgo_caller {
    struct text name;
    uint64_t line, discriminator;
};

/* Takes the outermost level. The last one has no line. */
struct pgo_caller pgo_take_caller(struct text *context);

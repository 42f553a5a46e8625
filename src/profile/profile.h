/*
 * One profile in memory, whatever its format: what importers fill, the store keeps and exporters
 * write. A profile owns everything in it.
 *
 * Records refer to each other by position in their table. Position 0 of `strings`, `spans`,
 * `functions`, `label_sets` and `frames` is taken by a stand-in for "none", so a zeroed reference
 * is valid.
 */
#pragma once

#include "base/table.h"
#include "base/text.h"
#include "profile/header.h"
#include "profile/pgo_record.h"
#include "profile/results.h"

/* A figure that the profile does not give. All others are 0 or more. */
enum { UNKNOWN = -1 };

struct string {
    struct string_key {
        uint64_t low, high; /* a digest of the text, which stands in for it in comparisons */
    } key;
    struct text text;  /* with a NUL after it */
    uint32_t function; /* a shortcut for profile_linker_function, or 0 */
};

/* A stretch of source. Lines and columns count from 1, the end is included, and 0 is unknown. */
struct span {
    struct span_key {
        uint32_t file;
        uint32_t line, column, end_line, end_column;
        uint32_t offset, length; /* in characters of the file, where a tool gives no columns */
    } key;
};

/* The first three are fdata's kinds, and have its numbers. */
enum symbol_kind { SYMBOL_NONE, SYMBOL_LINKER, SYMBOL_LOCAL, SYMBOL_LABEL };
/* In a memory record, fdata adds this to them. */
enum { MEMORY_KINDS = 3 };

struct function {
    struct function_key {
        uint32_t symbol, module, span;
        enum symbol_kind kind;
    } key;
    uint32_t name; /* what a person reads, if that cannot be told from the symbol */
};

enum metric_kind { KIND_EXACT, KIND_SAMPLED, KIND_TIMED };

struct metric {
    uint32_t key;  /* its name */
    uint32_t unit; /* "count", "nanoseconds", "bytes", or a tool's own */
    bool by_maximum;
    enum metric_kind kind;
    int64_t total, samples;
    /* The name of the metric that ranked the input which had this one, or 0 if that is unknown. It
     * tells the kinds of profile in a sum apart. */
    uint32_t ranked_by;
};

/* What a function, block, edge or frame costs in one metric. */
struct cost {
    struct cost_key {
        uint32_t owner, metric;
    } key;
    int64_t self, inclusive;
};

enum cost_owner { OF_FUNCTION, OF_BLOCK, OF_EDGE, OF_FRAME, OWNER_COUNT };

/* What a BOLT YAML profile says of a function in one binary, or one of LLVM's of its hash. */
struct shape {
    uint32_t key; /* its fid */
    uint32_t function;
    uint64_t hash;
    uint32_t nblocks;
    int64_t entries, external_entries;
};

struct block {
    struct block_key {
        uint32_t function, fid;
        uint64_t place; /* a YAML block's number, or an offset */
        uint64_t span;  /* as wide as `place`, to leave no padding */
    } key;
    int64_t count;
    /* YAML only */
    int64_t entries, events;
    uint64_t hash;
    uint32_t instructions;
};

enum edge_kind { EDGE_BRANCH, EDGE_CALL, EDGE_RETURN, EDGE_MEMORY };
enum { EDGE_KINDS = EDGE_MEMORY + 1 };

/* A YAML call names its target by `to_fid` alone: see profile_edge_target. */
struct edge {
    struct edge_key {
        uint32_t from, to;
        uint64_t from_place, to_place;
        uint32_t from_fid, to_fid, call_offset;
        enum edge_kind kind;
    } key;
    int64_t count, mispredicts;
};

/* Where an offset, a YAML block or a call in such a block is in the source, by its binary. */
struct place_span {
    struct place_key {
        uint32_t function, fid;
        uint64_t place, call_offset;
    } key;
    uint32_t span; /* 0 if the binary has none */
};

/* A set of labels as a chain: `rest` is the set without its last label, and comes before it. From
 * first to last, labels are in the strcmp order of their names, and then of their values. Position
 * 0 is the empty set. */
struct label_set {
    struct label_set_key {
        uint32_t rest, name, value;
    } key;
};

/* A frame's thread is also a label of its samples, with this key. */
#define THREAD_LABEL "thread"

/* Points `label` at each label of a set, from the last to the first. */
#define FOR_EACH_LABEL(label, profile, set)                                                        \
    for (const struct label_set_key *label = &(profile)->label_sets.items[set].key; (label)->name; \
         (label) = &(profile)->label_sets.items[(label)->rest].key)

/* A node of the call tree. Its parent always comes before it. */
struct frame {
    struct frame_key {
        uint32_t parent, function, thread, inlined;
        uint32_t labels; /* a label set: like the thread, the same for all frames of a stack */
        uint32_t span;   /* the line of the sample, or of the next call; 0 if unknown */
    } key;
};

/* Finds a frame that does not directly follow its parent. */
struct fork {
    struct frame_key key;
    uint32_t frame;
};

enum probe_scope { PROBE_OF_PROFILE, PROBE_OF_FUNCTION, PROBE_OF_BLOCK, PROBE_OF_CALL };

/* One YAML key about pseudo probes. It describes the binary, so it is copied and never added. */
struct probe {
    struct probe_key {
        enum probe_scope scope;
        uint32_t fid, block, call_offset, to_fid, to_place, name;
    } key;
    uint32_t value; /* as YAML on one line */
};

struct warning {
    const char *path; /* NULL if no one file is at fault */
    int64_t line;
    const char *message;
};

struct profile {
    struct header header;
    TABLE(struct string) strings;
    TABLE(struct span) spans;
    TABLE(struct function) functions;
    TABLE(struct metric) metrics;
    TABLE(struct cost) costs[OWNER_COUNT];
    TABLE(struct shape) shapes;
    TABLE(struct block) blocks;
    TABLE(struct edge) edges;
    TABLE(struct place_span) place_spans;
    TABLE(struct label_set) label_sets;
    VECTOR(struct frame) frames;
    TABLE(struct fork) forks;
    TABLE(struct probe) probes;
    struct pgo pgo;
    struct results results;
    VECTOR(struct warning) warnings;
    /* Edges that have not been looked up in `edges`, which saves hashing them twice in a profile
     * that is only read to be added to another. Everything else needs profile_settle first. */
    VECTOR(struct edge) loose_edges;
    bool overflowed; /* a sum passed 2^63-1: see profile_check */
    uint32_t overflowed_function;
    struct arena arena;
};

struct profile *profile_new(void);
void profile_delete(struct profile *profile);

#define AUTO_PROFILE __attribute__((cleanup(profile_release))) struct profile

static inline void profile_release(struct profile **profile)
{
    profile_delete(*profile);
}

/* Hands a profile over, so that AUTO_PROFILE no longer deletes it. */
static inline struct profile *profile_take(struct profile **profile)
{
    struct profile *taken = *profile;
    *profile = NULL;
    return taken;
}

/* Empty text is string 0. */
uint32_t profile_intern(struct profile *profile, struct text text);

/* NULL for string 0. */
static inline const char *profile_string(const struct profile *profile, uint32_t string)
{
    return string ? profile->strings.items[string].text.data : NULL;
}

static inline struct text profile_symbol(const struct profile *profile, uint32_t function)
{
    return profile->strings.items[profile->functions.items[function].key.symbol].text;
}

uint32_t profile_span(struct profile *profile, struct span_key span);
uint32_t profile_function(struct profile *profile, struct function_key function);
/* The function that has this symbol alone, and is of this kind. */
uint32_t profile_linker_function(struct profile *profile, uint32_t symbol, enum symbol_kind kind);
uint32_t profile_label_set(struct profile *profile, struct label_set_key labels);
uint32_t profile_frame(struct profile *profile, struct frame_key frame);
void profile_drop_frames(struct profile *profile);

/* The metric of that name, which is added with an unknown total if it is new. */
uint32_t profile_metric(struct profile *profile, const char *name, const char *unit,
                        enum metric_kind kind);
const struct metric *profile_find_metric(const struct profile *profile, const char *name);

/* UNKNOWN adds nothing, as NULL does in SQL. A sum that would overflow stops at 2^63-1, and gives
 * false. */
static inline bool figure_add(int64_t *sum, int64_t amount)
{
    if (amount == UNKNOWN || !__builtin_add_overflow(*sum == UNKNOWN ? 0 : *sum, amount, sum))
        return true;
    *sum = INT64_MAX;
    return false;
}

/* The same, for a figure of the profile. An overflow is noted, with the function at fault, for
 * profile_check. */
static inline void profile_count(struct profile *profile, uint32_t function, int64_t *sum,
                                 int64_t amount)
{
    if (!figure_add(sum, amount) && !profile->overflowed) {
        profile->overflowed = true;
        profile->overflowed_function = function;
    }
}

/* The same, or the larger of the two in a metric that combines by maximum. */
static inline void profile_combine(struct profile *profile, uint32_t metric, uint32_t function,
                                   int64_t *sum, int64_t amount)
{
    if (!profile->metrics.items[metric].by_maximum)
        profile_count(profile, function, sum, amount);
    else if (amount > *sum)
        *sum = amount;
}

bool profile_check(const struct profile *profile, struct error *error);

/* Gives every function a cost in the metric that ranks the profile, if only an unknown one. */
void profile_list_all_functions(struct profile *profile);

/* These add to what is there. The first also knows metrics that combine by maximum. */
void profile_add_cost(struct profile *profile, enum cost_owner table, struct cost cost);
void profile_add_total(struct profile *profile, uint32_t metric, int64_t total, int64_t samples);
uint32_t profile_add_block(struct profile *profile, struct block block);
/* To the block of a line or an address, whose count is its cost in the metric that ranks. */
void profile_add_place_cost(struct profile *profile, struct block_key place, uint32_t metric,
                            int64_t self);
uint32_t profile_add_edge(struct profile *profile, struct edge edge);

void profile_add_edges(struct profile *profile, const struct edge *edges, size_t count);
/* Adds the loose edges to the others. */
void profile_settle(struct profile *profile);

/* The cost, with unknown figures if there is none. */
struct cost profile_cost(const struct profile *profile, enum cost_owner table, uint32_t owner,
                         uint32_t metric);

/* The function that an edge leads to, or 0 if the profile does not name it. */
uint32_t profile_edge_target(const struct profile *profile, const struct edge *edge);

/* 0 if it is unknown. */
uint32_t profile_place_span(const struct profile *profile, struct place_key place);

bool profile_has_lines_in_frames(const struct profile *profile);
bool profile_has_lines_in_blocks(const struct profile *profile);

static inline bool profile_is_empty(const struct profile *profile)
{
    return profile->functions.count == 1;
}

/* Whether it is empty, or only describes a binary's functions and has no count for any, and has
 * no results either. */
bool profile_measures_nothing(const struct profile *profile);

PRINTF_LIKE(3, 4) void profile_warn(struct profile *profile, int64_t line, const char *format, ...);

/* "exact", "sampled" or "timed", by enum metric_kind, and then NULL. */
extern const char *const metric_kind_names[];
/* The noisiest kind, for any other text. */
enum metric_kind metric_kind_named(const char *name);

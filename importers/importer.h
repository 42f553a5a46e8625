/*
 * What an importer is, and what it may call.
 *
 * An importer turns the bytes of one input into a profile. It reports the first fault through
 * import_fail and returns false. It never sees SQL, other inputs or other threads.
 */
#pragma once

#include "base/input.h"
#include "profile/sum.h"

/* Which function lies at an offset from the start of a library. */
struct symbol_query {
    const char *build_id; /* in hex */
    uint64_t offset;
    bool has_binary;    /* the answer: whether one of that build was given */
    const char *symbol; /* and its name for the place, or NULL */
};

struct symbol_source {
    bool (*find)(struct symbol_source *source, struct symbol_query *query, struct error *error);
};

struct import {
    struct input *input;
    struct profile *profile; /* the one to fill in, whose format and traits are set */
    struct sum *earlier;     /* those before it, where a file can hold several */
    struct error *error;
    void *chunk; /* from chunk_hooks, if the input is part of a file, and so all in memory */
    struct symbol_source *symbols; /* from --binary, or NULL */
    struct {
        size_t position;
        int64_t newlines; /* before it */
    } sought;             /* where report_seek last went, so that it need not count from the top */
};

/* For a format in which any run of lines after the header can be read alone, so that many threads
 * can read one file. A chunk is the importer's state for one such run, and is used again for later
 * ones. The reader owns it, and the state that all chunks of one sum share. */
struct chunk_hooks {
    void *(*new_shared)(size_t file_count); /* may give NULL */
    void (*delete_shared)(void *shared);
    void *(*new_chunk)(void *shared);
    void (*delete_chunk)(void *chunk);
    /* The profile, owned by the chunk, that the next lines are read into. */
    struct profile *(*begin)(void *chunk, const struct header *header);
    /* Like sum_add, for what was read since. It must be the same sum every time. */
    bool (*add_to_sum)(void *chunk, struct sum *sum, const char *path, struct error *error);
};

struct importer {
    const char *name; /* as runs.format and --from have it */
    /* For `profdb formats`: what a file holds, in a few words, and one command that records it. */
    const char *holds, *recorded_by;
    struct format_traits traits;
    bool is_harness;    /* it gives results, and no profile */
    bool takes_symbols; /* --binary names its addresses, in place of giving it lines */
    /* Whether an input that starts with `head` has this format. Optional if it has `resembles`. */
    bool (*sniff)(struct text head);
    bool (*read)(struct import *import);
    /* Optional: reads the start of a file, before `read` gets the rest. */
    bool (*read_header)(struct import *import);
    const struct chunk_hooks *chunks; /* optional */
    /* Optional: works out the costs that follow from the records, once these are added up. */
    void (*derive_costs)(struct profile *profile);
    /* Optional: like `sniff`, but on weaker signs. It is asked once no format has claimed the
     * input. */
    bool (*resembles)(struct text head);
};

/* In the order in which they are tried, and then NULL. */
extern const struct importer *const importers[];
extern const struct importer fdata_importer, yaml_importer, swipl_importer, ghc_importer,
    jruby_importer, truffle_sampler_importer, truffle_tracer_importer, truffle_log_importer,
    jfr_importer, pprof_importer, callgrind_importer, perf_importer, folded_importer,
    call_graph_importer, gprof_importer, pstats_importer, v8_importer, speedscope_importer,
    trace_event_importer, llvm_instr_importer, llvm_sample_importer;
extern const struct importer massif_importer, dhat_importer, heaptrack_importer, firefox_importer;
extern const struct importer go_bench_importer, google_benchmark_importer, hyperfine_importer,
    pytest_benchmark_importer, jmh_importer, libtest_importer, gnu_time_importer;

const struct importer *importer_named(const char *name);
/* NULL, with an error, if no importer knows the input. */
const struct importer *importer_for(struct input *input, struct error *error);
/* For one of a run's several inputs. It has the format that was named, unless it is plainly the
 * harness's output beside such profiles, or the profile beside such output. */
const struct importer *importer_beside(const struct importer *named, struct input *input);
/* What has no other format is taken for fdata, as merge-fdata takes it. NULL, with an error, for a
 * format that `merge` does not write. */
const struct importer *importer_for_merge(struct input *input, struct error *error);

/* Blames the line last read. */
PRINTF_LIKE(2, 3) bool import_fail(struct import *import, const char *format, ...);
/* Interns a name, unless it is too long or holds a NUL. */
bool import_name(struct import *import, struct text name, uint32_t *string);
/* Adds a repeat of a result, or blames the line last read. */
bool import_result(struct import *import, struct repeat repeat);
/* Fails if a sum has overflowed, and blames the line last read. */
bool import_check(struct import *import);
/* Closes the profile that was read and starts a new one, in a file that holds several. */
bool import_next_profile(struct import *import);

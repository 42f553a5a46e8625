/* What an exporter is: one function that writes a profile in one format. */
#pragma once

#include "base/buffer.h"
#include "base/pipeline.h"
#include "profile/profile.h"

struct export
{
    const struct profile *profile;
    uint32_t metric; /* for formats that hold only one */
    FILE *stream;
    struct buffer text; /* bytes on their way to the stream: see export_flush */
    struct error *error;
    struct buffer name; /* for export_name */
};

struct exporter {
    const char *name; /* as --to has it */
    /* Fails, if the profile lacks what the format needs, before it writes anything. */
    bool (*write)(struct export *export);
};

/* And then NULL. */
extern const struct exporter *const exporters[];
extern const struct exporter fdata_exporter, yaml_exporter, pprof_exporter, callgrind_exporter,
    folded_exporter, dot_exporter, symbol_order_exporter, call_graph_order_exporter,
    function_order_exporter, llvm_instr_exporter, llvm_sample_exporter, profdata_exporter;

const struct exporter *exporter_named(const char *name);
bool export_profile(const struct exporter *exporter, const struct profile *profile, uint32_t metric,
                    FILE *stream, struct error *error);

/* To be called between records, so that the text never piles up. */
static inline void export_flush(struct export *export)
{
    buffer_flush_if_full(&export->text, export->stream);
}

/* Writes `count` items, which `add` puts into words a page at a time, on all cores. */
struct pages {
    size_t count, items_a_page;
    void (*add)(const void *context, struct range items, struct buffer *text);
    const void *context;
};

void export_pages(struct export *export, struct pages pages);

/* Fails unless the profile has the kind of places that `format` is made of. */
bool export_require_places(struct export *export, enum place_kind places, const char *format);

/* The function's readable name, as UTF-8 with a NUL after it. Valid until the next call. */
struct text export_name(struct export *export, uint32_t function);
/* For formats that escape nothing: adds the text with a substitute for line ends and one more
 * character. */
void export_add_line_safe(struct export *export, struct text text, char forbidden, char substitute);

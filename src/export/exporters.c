/* The table of output formats. */
#include "base/utf8.h"
#include "export/exporter.h"
#include "profile/symbol.h"

const struct exporter *const exporters[] = {
    &fdata_exporter,
    &yaml_exporter,
    &pprof_exporter,
    &callgrind_exporter,
    &folded_exporter,
    &dot_exporter,
    &symbol_order_exporter,
    &call_graph_order_exporter,
    &function_order_exporter,
    &llvm_instr_exporter,
    &llvm_sample_exporter,
    &profdata_exporter,
    NULL,
};

const struct exporter *exporter_named(const char *name)
{
    const struct exporter *const *exporter = exporters;
    while (*exporter && !same_string((*exporter)->name, name))
        exporter++;
    return *exporter;
}

bool export_profile(const struct exporter *exporter, const struct profile *profile, uint32_t metric,
                    FILE *stream, struct error *error)
{
    struct export export = {profile, metric, stream, {0}, error};
    bool written = exporter->write(&export);
    buffer_flush(&export.text, stream);
    buffer_free(&export.text);
    buffer_free(&export.name);
    return written;
}

bool export_require_places(struct export *export, enum place_kind places, const char *format)
{
    const struct header *own = &export->profile->header;
    return own->traits.places == places ||
           fail(export->error,
                "cannot write a %s profile as %s: that takes the offsets and blocks of the binary, "
                "which only llvm-bolt can work out",
                own->format, format);
}

struct text export_name(struct export *export, uint32_t function)
{
    function_names(export->profile, function, &export->name, NULL);
    if (!utf8_is_valid(buffer_text(&export->name))) {
        AUTO(buffer) raw = export->name;
        export->name = (struct buffer){0};
        utf8_add_valid(&export->name, buffer_text(&raw));
    }
    buffer_string(&export->name);
    return buffer_text(&export->name);
}

void export_add_line_safe(struct export *export, struct text text, char forbidden, char substitute)
{
    size_t start = export->text.size;
    buffer_add_text(&export->text, text);
    for (char *c = export->text.data + start; c < export->text.data + export->text.size; c++)
        if (*c == forbidden || *c == '\n' || *c == '\r')
            *c = substitute;
}

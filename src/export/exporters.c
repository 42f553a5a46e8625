/* The table of output formats. */
#include "export/exporter.h"

const struct exporter *const exporters[] = {
    &fdata_exporter,
    &yaml_exporter,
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
    return written;
}

bool export_require_format(struct export *export, const char *format)
{
    const char *own = export->profile->header.format;
    return same_string(own, format) ||
           fail(export->error,
                "cannot write a %s profile as %s: that takes the offsets and blocks of the binary, "
                "which only llvm-bolt can work out",
                own, format);
}

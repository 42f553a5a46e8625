/* LLVM's binary profiles, which llvm-profdata makes of the text that profdb writes. */
#include "base/input.h"
#include "base/tool.h"
#include "export/exporter.h"

static bool write_profdata(struct export *export)
{
    const char *format = export->profile->header.format;
    const struct exporter *as_text = exporter_named(format);
    bool is_sampled = as_text == &llvm_sample_exporter;
    if (!is_sampled && as_text != &llvm_instr_exporter)
        return fail(export->error,
                    "cannot write a %s profile as profdata: that takes one of LLVM's own", format);
    /* The tool seeks in what it writes, so that cannot be a pipe. */
    AUTO(handover) text = {0};
    AUTO(handover) binary = {0};
    if (!handover_open(&text, export->error) || !handover_open(&binary, export->error) ||
        !export_profile(as_text, export->profile, export->metric, text.file, export->error) ||
        !handover_finish(&text, export->error))
        return false;

    const char *arguments[] = {
        "merge",     is_sampled ? "--sample" : "--instr",     text.path, "-o",
        binary.path, is_sampled ? "--extbinary" : "--binary", NULL};
    AUTO(buffer) remarks = {0};
    AUTO(input) printed = {tool_open(&llvm_profdata_tool, arguments, &remarks, export->error)};
    if (!printed.stream)
        return false;
    input_drain(&printed);
    /* It warns of what it leaves out, and goes on. */
    if (printed.failed || remarks.size)
        return fail(export->error, "%s",
                    printed.failed ? printed.error.cause : buffer_string(&remarks));
    for (size_t size;
         (size = fread(buffer_reserve(&export->text, BUFSIZ), 1, BUFSIZ, binary.file));) {
        export->text.size += size;
        export_flush(export);
    }
    return !ferror(binary.file) || fail_errno(export->error, "a temporary file");
}

const struct exporter profdata_exporter = {"profdata", write_profdata};

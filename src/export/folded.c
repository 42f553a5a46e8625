/* Folded stacks, for flame graphs: root;caller;leaf COUNT */
#include "export/exporter.h"

static void add_stack(struct export *export, uint32_t leaf)
{
    const struct frame *frames = export->profile->frames.items;
    VECTOR(uint32_t) path = {0};
    for (uint32_t frame = leaf; frame; frame = frames[frame].key.parent)
        vector_push(&path, frames[frame].key.function);
    while (path.count) {
        export_add_line_safe(export, export_name(export, path.items[--path.count]), ';', ':');
        buffer_add_byte(&export->text, path.count ? ';' : ' ');
    }
    free(path.items);
}

static bool write_folded(struct export *export)
{
    const struct profile *profile = export->profile;
    if (profile->frames.count == 1)
        return fail(export->error,
                    "this %s profile has no call tree, so it has no stacks to fold; --to callgrind "
                    "keeps its calls",
                    profile->header.format);
    for (uint32_t frame = 1; frame < profile->frames.count; frame++) {
        int64_t self = profile_cost(profile, OF_FRAME, frame, export->metric).self;
        if (self <= 0)
            continue;
        add_stack(export, frame);
        buffer_add_decimal(&export->text, (uint64_t)self);
        buffer_add_byte(&export->text, '\n');
        export_flush(export);
    }
    return true;
}

const struct exporter folded_exporter = {"folded", write_folded};

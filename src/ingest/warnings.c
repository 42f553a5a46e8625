#include "ingest/warnings.h"

#include "base/buffer.h"

enum { MOST_NOTED = 50 };

void note_warnings(struct context *context, const struct profile *profile, size_t first,
                   const char *lead)
{
    size_t count = profile->warnings.count - first;
    for (size_t i = 0; i < count && i < MOST_NOTED; i++) {
        const struct warning *warning = &profile->warnings.items[first + i];
        AUTO(buffer) where = {0};
        buffer_add_location(&where, warning->path, warning->line);
        note(context, "%s%s%s", lead, buffer_string(&where), warning->message);
    }
    if (count > MOST_NOTED)
        note(context, "%sand %zu more", lead, count - MOST_NOTED);
}

void note_left_out(struct context *context, const struct files *files, const char *lead)
{
    FOR_EACH (file, &files->left_out)
        note(context, "%s%s: skipped, because it is %s%s", lead, file->path,
             file->twin ? "the same file as " : "hidden", file->twin ?: "");
}

#include "ingest/formats.h"

#include "importers/importer.h"

static int compare_names(const void *rows, uint32_t a, uint32_t b)
{
    return strcmp(rows_string(rows, a, "format"), rows_string(rows, b, "format"));
}

void formats_list(struct rows *formats)
{
    AUTO(rows) rows = {0};
    rows_add_columns(&rows, "format holds recorded_by");
    for (const struct importer *const *each = importers; *each; each++) {
        const struct importer *importer = *each;
        rows_add(&rows, value_text(importer->name));
        rows_add(&rows, value_text(importer->holds));
        rows_add(&rows, value_text(importer->recorded_by));
    }
    *formats = rows_sorted(&rows, compare_names);
}

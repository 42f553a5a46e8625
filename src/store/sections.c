#include "store/sections.h"

#include "base/fatal.h"
#include "embedded.h"

enum { MOST_CELLS_KEPT = 8 << 20 }; /* about 75 MB */

struct known_section {
    int64_t key;
    struct section *section; /* NULL unless it is kept */
};

static struct section **place_of(struct sections *sections, int64_t id)
{
    return &table_intern(&sections->by_id, (struct known_section){id})->section;
}

static size_t cells_of(const struct section *section)
{
    return section->columns.rows * section->columns.list.count;
}

static void section_delete(struct section *section)
{
    columns_free(&section->columns);
    free(section);
}

static void forget_oldest(struct sections *sections)
{
    size_t count = 0;
    FOR_EACH (section, &sections->kept) {
        if (sections->cells <= MOST_CELLS_KEPT || (*section)->users) {
            sections->kept.items[count++] = *section;
            continue;
        }
        sections->cells -= cells_of(*section);
        *place_of(sections, (*section)->id) = NULL;
        section_delete(*section);
    }
    sections->kept.count = count;
}

struct unpacking {
    struct section *section;
    struct store *store;
    const char *table;
    struct error *error;
};

static bool unpack(void *unpacking)
{
    const struct unpacking *self = unpacking;
    AUTO(rows) found = {0};
    return store_query(self->store, sql_archive_section,
                       PARAMETERS({"id", value_integer(self->section->id)}), &found, self->error) &&
           (columns_unpack(&self->section->columns, rows_get(&found, 0, "packed").text) ||
            fail(self->error, "the archived %s of the run %s are damaged", self->table,
                 rows_string(&found, 0, "run")));
}

struct section *sections_get(struct sections *sections, struct store *store,
                             const struct detail_shape *shape, int64_t id, struct error *error)
{
    struct section *section = *place_of(sections, id);
    if (section)
        return section;
    if (sections->cells > MOST_CELLS_KEPT)
        forget_oldest(sections);

    section = allocate(1, sizeof *section);
    *section = (struct section){id, detail_columns(shape)};
    if (!fatal_catch(unpack, &(struct unpacking){section, store, shape->table->name, error},
                     error)) {
        section_delete(section);
        return NULL;
    }
    sections->cells += cells_of(section);
    vector_push(&sections->kept, section);
    return *place_of(sections, id) = section;
}

void sections_free(struct sections *sections)
{
    FOR_EACH (section, &sections->kept)
        section_delete(*section);
    free(sections->kept.items);
    table_free(&sections->by_id);
}

#include "importers/firefox/tables.h"

static const struct {
    const char *table, *key;
} places[FIREFOX_COLUMNS] = {
    [SOURCE_FILE] = {"sources", "filename"},
    [SAMPLE_STACK] = {"samples", "stack"},
    [SAMPLE_WEIGHT] = {"samples", "weight"},
    [STACK_PREFIX] = {"stackTable", "prefix"},
    [STACK_FRAME] = {"stackTable", "frame"},
    [FRAME_LOCATION] = {"frameTable", "location"},
    [FRAME_FUNCTION] = {"frameTable", "func"},
    [FRAME_ADDRESS] = {"frameTable", "address"},
    [FRAME_LINE] = {"frameTable", "line"},
    [FRAME_INLINE_DEPTH] = {"frameTable", "inlineDepth"},
    [FUNCTION_NAME] = {"funcTable", "name"},
    [FUNCTION_RESOURCE] = {"funcTable", "resource"},
    [FUNCTION_FILE] = {"funcTable", "fileName"},
    [FUNCTION_SOURCE] = {"funcTable", "source"},
    [FUNCTION_LINE] = {"funcTable", "lineNumber"},
    [FUNCTION_COLUMN] = {"funcTable", "columnNumber"},
    [RESOURCE_LIBRARY] = {"resourceTable", "lib"},
};

static const struct json *element(const struct json *array, int64_t position)
{
    if (json_is(array, JSON_ARRAY))
        JSON_FOR_EACH (item, array)
            if (!position--)
                return item;
    return NULL;
}

/* Without a key, the table is itself the array. */
static void read_column(struct column_of_cells *column, const struct json *table, const char *key)
{
    if (table == column->table)
        return;
    column->table = table;
    column->cells.count = 0;
    const struct json *position = key ? json_get(json_get(table, "schema"), key) : NULL;
    const struct json *array = key ? json_get(table, position ? "data" : key) : table;
    if (!json_is(array, JSON_ARRAY) || (position && !json_is(position, JSON_INTEGER)))
        return;
    JSON_FOR_EACH (item, array)
        vector_push(&column->cells, position ? element(item, position->integer) : item);
}

void firefox_tables_read(struct firefox_tables *tables, const struct json *process,
                         const struct json *thread)
{
    const struct json *shared = json_get(process, "shared");
    const struct json *strings = json_get(thread, "stringArray") ?: json_get(thread, "stringTable");
    read_column(&tables->columns[STRINGS], strings ?: json_get(shared, "stringArray"), NULL);
    read_column(&tables->columns[LIBRARIES], json_get(thread, "libs") ?: json_get(process, "libs"),
                NULL);
    for (size_t i = 0; i < FIREFOX_COLUMNS; i++)
        if (places[i].table)
            read_column(&tables->columns[i],
                        json_get(thread, places[i].table) ?: json_get(shared, places[i].table),
                        places[i].key);
}

void firefox_tables_free(struct firefox_tables *tables)
{
    for (size_t i = 0; i < FIREFOX_COLUMNS; i++)
        free(tables->columns[i].cells.items);
}

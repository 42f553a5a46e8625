#include "importers/firefox/frames.h"

#include "importers/common/scripts.h"

enum { GUID_DIGITS = 32 };

/* What the file says of a frame. */
struct description {
    struct text name, file, module;
    struct span_key start;
    const struct json *library;
    uint64_t offset; /* within that */
};

static uint32_t small(int64_t number)
{
    return number > 0 && number <= INT32_MAX ? (uint32_t)number : 0;
}

static bool is_address(struct text name, uint64_t *address)
{
    return text_skip(&name, "0x") && text_take_digits(&name, 16, address) && !name.size;
}

static uint64_t address_in(const struct json *library, const char *key)
{
    const struct json *value = json_get(library, key);
    return json_is(value, JSON_INTEGER) ? (uint64_t)value->integer : 0;
}

static void find_library(const struct firefox_tables *tables, uint64_t address,
                         struct description *frame)
{
    FOR_EACH (library, &tables->columns[LIBRARIES].cells) {
        uint64_t start = address_in(*library, "start");
        if (start <= address && address < address_in(*library, "end")) {
            frame->library = *library;
            frame->offset = address - start + address_in(*library, "offset");
            return;
        }
    }
}

/* Takes ":NUMBER" off the end. */
static uint32_t drop_number(struct text *text)
{
    struct text rest = *text;
    int64_t number;
    if (!text_to_count(text_drop_while(&rest, DIGITS), &number) || !text_drop(&rest, ":"))
        return 0;
    *text = rest;
    return small(number);
}

/* "name (URL:LINE:COLUMN)", or a URL for a script's top level. The "[ID]" of a source may follow.
 */
static void parse_script(struct text text, struct description *frame)
{
    struct text without_id = text, name = text_of("(root scope)");
    if (text_drop(&without_id, "]") && text_drop_while(&without_id, DIGITS).size &&
        text_drop(&without_id, "["))
        text = without_id;
    const char *bracket = text_find_last(text, " (");
    bool is_function = bracket && text_drop(&text, ")");
    if (is_function) {
        name = text_between(text.data, bracket);
        text = text_between(bracket + strlen(" ("), text_end(text));
    }
    uint32_t last = drop_number(&text), first = drop_number(&text);
    if (is_function ? !last : !text_find(text, "://") || text_find(text, " "))
        return;
    frame->name = name;
    frame->file = text;
    frame->start = (struct span_key){.line = first ?: last, .column = first ? last : 0};
}

/* A caller's address is that of its return, which may lie past its end. */
static void parse_location(const struct firefox_tables *tables, bool is_leaf,
                           struct description *frame)
{
    uint64_t address;
    struct text rest = frame->name;
    if (is_address(frame->name, &address)) {
        find_library(tables, address - !is_leaf, frame);
    } else if (text_find(rest, " (in ")) {
        frame->name = text_take_until(&rest, " (in ");
        frame->module = module_of_path(text_take_until(&rest, ")"));
    } else {
        parse_script(rest, frame);
    }
}

static void describe_function(const struct firefox_tables *tables, int64_t function,
                              struct description *frame)
{
    int64_t resource = firefox_integer(tables, FUNCTION_RESOURCE, function);
    int64_t source = firefox_integer(tables, FUNCTION_SOURCE, function);
    frame->library =
        firefox_cell(tables, LIBRARIES, firefox_integer(tables, RESOURCE_LIBRARY, resource));
    frame->file = json_as_text(firefox_string(tables, FUNCTION_FILE, function)
                                   ?: firefox_string(tables, SOURCE_FILE, source));
    frame->start =
        (struct span_key){.line = small(firefox_integer(tables, FUNCTION_LINE, function)),
                          .column = small(firefox_integer(tables, FUNCTION_COLUMN, function))};
}

static bool describe(struct firefox_frames *self, int64_t row, bool is_leaf,
                     struct description *frame)
{
    const struct firefox_tables *tables = &self->tables;
    int64_t function = firefox_integer(tables, FRAME_FUNCTION, row);
    const struct json *location = firefox_string(tables, FRAME_LOCATION, row);
    const struct json *name = location ?: firefox_string(tables, FUNCTION_NAME, function);
    if (!json_is(name, JSON_STRING))
        return import_fail(self->import, "damaged profile: a stack's frame, its function or its "
                                         "name is missing from the tables");
    frame->name = json_as_text(name);
    frame->offset = (uint64_t)firefox_integer(tables, FRAME_ADDRESS, row);
    if (location)
        parse_location(tables, is_leaf, frame);
    else
        describe_function(tables, function, frame);
    if (frame->library)
        frame->module = module_of_path(json_text_if_any(frame->library, "name"));
    return true;
}

/* Breakpad's id is the start of the build id, with the bytes of a GUID's first fields reversed. */
static void add_build_id(struct buffer *id, const struct json *library)
{
    static const unsigned char order[] = {3, 2, 1, 0, 5, 4, 7, 6, 8, 9, 10, 11, 12, 13, 14, 15};
    struct text guid = json_text_if_any(library, "breakpadId");
    buffer_add_text(id, json_text_if_any(library, "codeId"));
    if (id->size || guid.size < GUID_DIGITS)
        return;
    for (size_t i = 0; i < COUNT_OF(order); i++)
        buffer_add_text(id, (struct text){guid.data + (size_t)order[i] * 2, 2});
}

/* Leaves the name empty if no binary has one. */
static bool look_up(struct firefox_frames *self, struct description *frame)
{
    struct symbol_source *source = self->import->symbols;
    struct symbol_query query = {.offset = frame->offset};
    AUTO(buffer) id = {0};
    frame->name = text_of("");
    if (!frame->library)
        return true;
    add_build_id(&id, frame->library);
    query.build_id = buffer_string(&id);
    if (source && !source->find(source, &query, self->import->error))
        return false;
    frame->name = text_of(query.symbol);
    self->any_address = true;
    self->any_named |= query.has_binary;
    if (!query.has_binary && !self->first_bare.size)
        self->first_bare = frame->module;
    return true;
}

/* A start with no column is the line that was first sampled, and tells no functions apart. */
static bool record_named(struct import *import, const struct description *frame, uint32_t *function)
{
    struct function_key key;
    if (frame->module.size || !frame->file.size)
        return record_function(
            import, (struct named_function){.symbol = frame->name, .module = frame->module},
            function);
    if (!script_function(import, frame->name, frame->file,
                         frame->start.column ? frame->start : (struct span_key){0}, &key))
        return false;
    *function = profile_function(import->profile, key);
    return true;
}

static bool record_unknown(struct import *import, struct text module, uint32_t *function)
{
    AUTO(buffer) name = {0};
    buffer_printf(&name, "[unknown]%s%.*s", module.size ? " in " : "", TEXT_BRIEF(module));
    return record_function(
        import, (struct named_function){.symbol = buffer_text(&name), .module = module}, function);
}

bool firefox_frame(struct firefox_frames *frames, int64_t row, bool is_leaf,
                   struct stack_entry *entry, bool *is_unknown)
{
    struct import *import = frames->import;
    const struct profile *profile = import->profile;
    struct description frame = {0};
    uint64_t address;
    if (!describe(frames, row, is_leaf, &frame))
        return false;
    bool is_bare = is_address(frame.name, &address);
    if (is_bare && !look_up(frames, &frame))
        return false;
    *is_unknown = is_bare && !frame.name.size;
    *entry = (struct stack_entry){
        .inlined = firefox_integer(&frames->tables, FRAME_INLINE_DEPTH, row) > 0};
    if (*is_unknown)
        return record_unknown(import, frame.module, &entry->function);
    if (!record_named(import, &frame, &entry->function))
        return false;
    struct span_key line = {.line = small(firefox_integer(&frames->tables, FRAME_LINE, row))};
    uint32_t start = profile->functions.items[entry->function].key.span;
    struct text file =
        start ? text_of(profile_string(profile, profile->spans.items[start].key.file)) : frame.file;
    return !line.line || !file.size || record_span(import, file, line, &entry->span);
}

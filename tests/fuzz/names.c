/* Takes bytes as a symbol: demangles it, shortens it, and escapes it for each kind of output. */
#include "base/json.h"
#include "base/json_reader.h"
#include "base/utf8.h"
#include "fuzz.h"
#include "print/readable.h"
#include "profile/symbol.h"

enum { WIDEST = 61 };

static void try_terminal(struct text name)
{
    AUTO(buffer) printable = {0};
    AUTO(buffer) shortened = {0};
    size_t width = 1 + name.size % WIDEST;
    utf8_add_printable(&printable, name);
    for (struct text rest = buffer_text(&printable); rest.size;) {
        int32_t c = utf8_take(&rest);
        require(c >= ' ' && (c < 0x7F || c >= 0xA0), "a printable name has no control character");
    }
    add_shortened(&shortened, buffer_text(&printable), width);
    require(utf8_is_valid(buffer_text(&shortened)), "a shortened name is UTF-8");
    require(utf8_width(buffer_text(&shortened)) <= width, "a shortened name fits");
    add_wrapped(&shortened, name);
}

static void try_markdown(struct text name)
{
    AUTO(buffer) cell = {0};
    add_markdown(&cell, name);
    for (const char *c = buffer_string(&cell); *c; c += *c == '\\' && c[1] ? 2 : 1)
        require(!strchr("|<`[\n", *c), "a name cannot break out of a Markdown cell");
}

static void try_json(struct text name)
{
    AUTO(input) json = {0};
    AUTO(json_document) parsed = {0};
    json_add_string(&json.buffer, name);
    struct text text = buffer_text(&json.buffer);
    require(json_read(&json, NULL, &parsed, &(struct error){0}) && utf8_is_valid(text),
            "a name makes valid JSON");
    require(!text_find(text, "</"), "a name cannot end a script element");
    require(!utf8_is_valid(name) || text_equal(name, json_as_text(parsed.values.items)),
            "JSON keeps a UTF-8 name as it is");
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    struct text symbol = {(const char *)data, size};
    AUTO_PROFILE *profile = profile_new();
    AUTO(buffer) name = {0};
    AUTO(buffer) stable_name = {0};
    struct function_key key = {.symbol = profile_intern(profile, symbol), .kind = SYMBOL_LABEL};
    function_names(profile, profile_function(profile, key), &name, &stable_name);
    key.kind = SYMBOL_LOCAL;
    function_names(profile, profile_function(profile, key), &name, &stable_name);
    try_terminal(buffer_text(&name));
    try_markdown(symbol);
    try_json(symbol);
    return 0;
}

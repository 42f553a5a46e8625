#include "importers/common/scripts.h"

static void add_percent_decoded(struct buffer *path, struct text text)
{
    while (text.size) {
        bool is_escape = text.size >= 3 && text.data[0] == '%' && digit_value(text.data[1]) < 16 &&
                         digit_value(text.data[2]) < 16;
        if (is_escape)
            buffer_add_byte(path,
                            (char)(digit_value(text.data[1]) * 16 + digit_value(text.data[2])));
        else
            buffer_add_byte(path, text.data[0]);
        text = text_after(text, is_escape ? 3 : 1);
    }
}

/* A query often holds a version or the time, to get past a cache. */
static void add_file(struct buffer *file, struct text url)
{
    if (text_find(url, "://"))
        url = text_take_until(&url, "?");
    if (text_skip(&url, "file://"))
        add_percent_decoded(file, url);
    else
        buffer_add_text(file, url);
}

static struct text module_of_script(struct text file)
{
    static const char packages[] = "node_modules/";
    const char *package = text_find_last(file, packages);
    if (package)
        return text_between(package + strlen(packages), text_end(file));
    if (text_starts(file, "node:"))
        return file;
    struct text name = module_of_path(file);
    const char *backslash = text_find_last(name, "\\");
    return backslash ? text_between(backslash + 1, text_end(name)) : name;
}

bool script_function(struct import *import, struct text name, struct text url, struct span_key span,
                     struct function_key *function)
{
    AUTO(buffer) file = {0};
    add_file(&file, url);
    *function = (struct function_key){.kind = SYMBOL_LABEL};
    return import_name(import, name.size ? name : text_of("(anonymous)"), &function->symbol) &&
           import_name(import, module_of_script(buffer_text(&file)), &function->module) &&
           record_span(import, buffer_text(&file), span, &function->span);
}

bool script_is_own_time(struct text name)
{
    static const char *const marks[] = {
        "CPU_TIME",         "UNMANAGED_CODE_TIME", /* dotnet-trace */
        "[self]",           "[await]",
        "[out-of-context]", /* pyinstrument */
    };
    for (size_t i = 0; i < COUNT_OF(marks); i++)
        if (text_is(name, marks[i]))
            return true;
    return false;
}

bool script_is_heading(struct text name)
{
    if (text_is(name, "(Non-Activities)") || text_is(name, "Threads"))
        return true;
    struct text kind = text_take_until(&name, " ");
    if (text_is(kind, "Process64") || text_is(kind, "Process32") || text_is(kind, "Process"))
        return text_find(name, ") Args:") || (text_ends(name, ")") && !text_is(kind, "Process"));
    return text_is(kind, "Thread") && text_skip(&name, "(") &&
           text_take_while(&name, DIGITS).size && text_starts(name, ")");
}

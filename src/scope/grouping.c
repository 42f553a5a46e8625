#include "scope/grouping.h"

#include "profile/name_parts.h"
#include "profile/symbol.h"

bool grouping_parse(const char *text, struct grouping *grouping, struct error *error)
{
    static const char *const names[] = {"function",  "line",   "file",
                                        "directory", "module", "namespace"};
    struct text rest = text_of(text ?: names[BY_FUNCTION]);
    if (text_skip(&rest, "label:") && rest.size) {
        *grouping = (struct grouping){BY_LABEL, rest.data};
        return true;
    }
    for (*grouping = (struct grouping){0}; grouping->by < COUNT_OF(names); grouping->by++)
        if (text_is(rest, names[grouping->by]))
            return true;
    return fail_usage(error,
                      "--by cannot be '%s'; it takes function, line, file, directory, module, "
                      "namespace or label:KEY",
                      text);
}

static struct text directory_of(struct text file)
{
    const char *slash = text_find_last(file, "/") ?: text_find_last(file, "\\");
    if (!slash)
        return text_of(file.size ? "." : "");
    return text_between(file.data, slash + (slash == file.data));
}

static void add_namespace(struct buffer *name, const struct profile *profile, uint32_t function)
{
    AUTO(buffer) readable = {0};
    AUTO(buffer) stable = {0};
    function_names(profile, function, &readable, &stable);
    buffer_add_text(name, name_split(buffer_text(&stable)).namespace);
}

/* A sample that has several values for the key is in a group of its own, so that it counts once. */
static void add_label(struct buffer *name, const struct profile *profile, struct origin origin,
                      const char *key)
{
    if (!strcmp(key, THREAD_LABEL))
        buffer_add(name, profile_string(profile, origin.thread));
    FOR_EACH_LABEL (label, profile, origin.labels) {
        if (!same_string(profile_string(profile, label->name), key))
            continue;
        buffer_add(name, name->size ? ", " : "");
        buffer_add(name, profile_string(profile, label->value));
    }
}

bool grouping_name(struct grouping grouping, const struct profile *profile, struct origin origin,
                   struct buffer *name)
{
    const struct function_key *function = &profile->functions.items[origin.function].key;
    const struct span_key *span = &profile->spans.items[origin.span].key;
    uint32_t file_id = span->file ?: profile->spans.items[function->span].key.file;
    AUTO(buffer) path = {0};
    path_clean(profile->strings.items[file_id].text, &path);
    struct text file = buffer_text(&path);
    name->size = 0;
    if (grouping.by == BY_LINE && file.size && span->line)
        buffer_printf(name, "%s:%u", buffer_string(&path), span->line);
    else if (grouping.by == BY_FILE || grouping.by == BY_DIRECTORY)
        buffer_add_text(name, grouping.by == BY_FILE ? file : directory_of(file));
    else if (grouping.by == BY_MODULE)
        buffer_add(name, profile_string(profile, function->module));
    else if (grouping.by == BY_NAMESPACE)
        add_namespace(name, profile, origin.function);
    else if (grouping.by == BY_LABEL)
        add_label(name, profile, origin, grouping.label);
    if (name->size)
        return true;
    buffer_add(name,
               grouping.by == BY_NAMESPACE || grouping.by == BY_LABEL ? "[none]" : "[unknown]");
    return false;
}

#include "profile/name_parts.h"

#include <ctype.h>

/* What has been passed on the way through a name. */
struct scan {
    const char *start;      /* after any return type */
    const char *separator;  /* the last one */
    const char *part;       /* where the part after it starts */
    const char *parameters; /* of that part, if it has any */
    const char *space;      /* the first that may end a return type */
    const char *separator_before_space;
};

/* The sign of a C++ operator may look like a bracket. */
static void skip_operator(struct text *rest)
{
    struct text after = *rest;
    if (!text_skip(&after, "operator") || !after.size || isalnum((unsigned char)after.data[0]) ||
        after.data[0] == '_')
        return;
    text_skip(&after, "()");
    const char *parameters = memchr(after.data, '(', after.size);
    *rest = text_between(parameters ?: text_end(after), text_end(after));
}

static void skip_brackets(struct text *rest)
{
    size_t depth = 0;
    do {
        if (text_skip(rest, "->"))
            continue;
        depth += strchr("(<[{", rest->data[0]) != NULL;
        depth -= strchr(")>]}", rest->data[0]) != NULL;
        *rest = text_after(*rest, 1);
    } while (depth && rest->size);
}

static void take_space(struct scan *scan, const char *space)
{
    if (scan->parameters) /* a qualifier such as const follows */
        return;
    if (!scan->space) {
        scan->space = space;
        scan->separator_before_space = scan->separator;
    }
    scan->start = scan->part = space + 1;
    scan->separator = NULL;
}

static bool skip_separator(struct text *rest)
{
    return text_skip(rest, "::") || text_skip(rest, ":") || text_skip(rest, ".") ||
           text_skip(rest, "#");
}

static void take_step(struct scan *scan, struct text *rest)
{
    const char *at = rest->data;
    if (skip_separator(rest)) {
        *scan = (struct scan){scan->start, at,          rest->data,
                              NULL,        scan->space, scan->separator_before_space};
    } else if (strchr("(<[{", *at)) {
        if (*at == '(' && at > scan->part && !scan->parameters)
            scan->parameters = at;
        skip_brackets(rest);
    } else {
        if (*at == ' ')
            take_space(scan, at);
        *rest = text_after(*rest, 1);
    }
}

/* The dots of an ELF symbol's version, as in free@@GLIBC_2.2.5, join no parts. */
static struct text without_version(struct text name)
{
    struct text rest = name;
    text_drop_while(&rest, "0123456789._ABCDEFGHIJKLMNOPQRSTUVWXYZ");
    bool has_version = rest.size < name.size && isupper((unsigned char)*text_end(rest));
    return has_version && text_drop_while(&rest, "@").size ? rest : name;
}

struct name_parts name_split(struct text name)
{
    name = without_version(name);
    struct scan scan = {name.data, .part = name.data};
    for (struct text rest = name; rest.size;) {
        if (rest.data == scan.part)
            skip_operator(&rest);
        if (rest.size)
            take_step(&scan, &rest);
    }
    /* What precedes a space is a return type only if parameters follow. Else it is the name. */
    if (scan.space && !scan.parameters)
        return (struct name_parts){
            text_between(name.data, scan.space),
            text_between(name.data, scan.separator_before_space ?: name.data)};
    return (struct name_parts){text_between(scan.start, scan.parameters ?: text_end(name)),
                               text_between(scan.start, scan.separator ?: scan.start)};
}

struct text name_without_first_part(struct text name)
{
    skip_operator(&name);
    while (name.size && !skip_separator(&name) && !text_skip(&name, "/")) {
        if (strchr("(<[{", name.data[0]))
            skip_brackets(&name);
        else
            name = text_after(name, 1);
    }
    return name;
}

/* False if the path does not end in a folder that .. would leave. */
static bool drop_last_folder(struct buffer *path)
{
    struct text rest = buffer_text(path);
    if (!text_drop(&rest, "/"))
        return false;
    const char *slash = text_find_last(rest, "/");
    struct text folder = text_between(slash ? slash + 1 : rest.data, text_end(rest));
    if (!folder.size || text_is(folder, ".."))
        return false;
    path->size -= folder.size + 1;
    return true;
}

void path_clean(struct text path, struct buffer *clean)
{
    clean->size = 0;
    while (text_find(path, "/")) {
        struct text folder = text_take_until(&path, "/");
        if (text_is(folder, ".") || (text_is(folder, "..") && drop_last_folder(clean)))
            continue;
        buffer_add_text(clean, folder);
        buffer_add(clean, "/");
    }
    buffer_add_text(clean, path);
}

size_t path_common_ending(struct text a, struct text b)
{
    size_t whole = 0;
    for (size_t size = 1; size <= a.size && size <= b.size; size++) {
        const char *in_a = text_end(a) - size, *in_b = text_end(b) - size;
        if (*in_a != *in_b)
            break;
        if ((in_a == a.data || in_a[-1] == '/') && (in_b == b.data || in_b[-1] == '/'))
            whole = size;
    }
    return whole;
}

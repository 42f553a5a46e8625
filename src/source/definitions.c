#include "source/definitions.h"

struct outline outline_new(struct text content)
{
    struct outline outline = {0};
    while (content.size)
        vector_push(&outline.lines, text_trim_end(text_take_until(&content, "\n")));
    return outline;
}

void outline_free(struct outline *outline)
{
    free(outline->lines.items);
}

static struct text line_at(const struct outline *outline, int64_t line)
{
    return outline->lines.items[line - 1];
}

static size_t indent_of(struct text line)
{
    return line.size - text_trim_start(line).size;
}

/* Some lines of a body stand as far left as its head: directives, comments, labels, the
 * brackets that end its parameters and open it, and Rust's `where`. */
static bool is_border(struct text line, size_t indent)
{
    struct text code = text_trim_start(line);
    bool is_label = text_ends(code, ":") && !text_find(code, " ");
    return code.size && indent_of(line) <= indent && !strchr("#{)/*", code.data[0]) && !is_label &&
           !text_is(code, "where");
}

static bool closes(struct text line)
{
    struct text code = text_trim_start(line);
    return text_starts(code, "}") || text_is(code, "end");
}

static int64_t end_of(const struct outline *outline, int64_t head)
{
    size_t indent = indent_of(line_at(outline, head));
    int64_t last = head;
    for (int64_t line = head + 1; line <= (int64_t)outline->lines.count; line++) {
        struct text text = line_at(outline, line);
        if (is_border(text, indent))
            return closes(text) && indent_of(text) == indent ? line : last;
        last = indent_of(text) > indent ? line : last;
    }
    return last;
}

/* Whether the line opens something that holds definitions. `struct tree *grow(void)` does not. */
static bool opens_scope(struct text line)
{
    static const char *const keywords[] = {"class",     "enum",  "extension", "extern",    "impl",
                                           "interface", "mod",   "module",    "namespace", "object",
                                           "struct",    "trait", "union"};
    struct text code = text_trim_start(line);
    if (text_find(code, "("))
        return text_starts(code, "class ");
    while (code.size) {
        struct text word = text_take_word(&code);
        word = text_take_until(&word, "<");
        for (size_t i = 0; i < COUNT_OF(keywords); i++)
            if (text_is(word, keywords[i]))
                return true;
    }
    return false;
}

/* Of the lines that this one is indented under, the outermost that opens no scope. */
static int64_t head_of(const struct outline *outline, int64_t line)
{
    int64_t head = line;
    size_t limit = indent_of(line_at(outline, line)) + 1;
    for (int64_t above = line; above && limit; above--) {
        struct text text = line_at(outline, above);
        if (!is_border(text, limit - 1) || closes(text))
            continue;
        limit = indent_of(text);
        head = opens_scope(text) ? head : above;
    }
    return head;
}

struct extent outline_definition_at(const struct outline *outline, int64_t line, int64_t declared)
{
    if (line < 1 || line > (int64_t)outline->lines.count)
        return (struct extent){0};
    if (declared >= 1 && declared <= line && end_of(outline, declared) >= line &&
        end_of(outline, declared) > declared)
        return (struct extent){declared, end_of(outline, declared)};
    int64_t head = head_of(outline, line);
    int64_t last = end_of(outline, head);
    return last < line ? (struct extent){line, line} : (struct extent){head, last};
}

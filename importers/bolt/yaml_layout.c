#include "importers/bolt/yaml_layout.h"

/* Both are well within what libyaml takes. */
enum { LONGEST_KEY = 64, DEEPEST_FLOW = 8 };

#define FUNCTION_INDENT "    "
#define BLOCK_DASH "      - "
#define BLOCK_INDENT "        "

/* The text ends with NULs, which no step passes, so none has to check its bounds. */
struct scanner {
    struct yaml_layout *layout;
    char *at;
    uint32_t line;
};

ALWAYS_INLINE bool skip(struct scanner *scanner, const char *expected)
{
    if (memcmp(scanner->at, expected, strlen(expected)) != 0)
        return false;
    scanner->at += strlen(expected);
    return true;
}

ALWAYS_INLINE void skip_spaces(struct scanner *scanner)
{
    while (skip(scanner, "    "))
        continue;
    while (*scanner->at == ' ')
        scanner->at++;
}

ALWAYS_INLINE void add_event(struct scanner *scanner, yaml_event_type_t type)
{
    *vector_extend(&scanner->layout->events) = (struct layout_event){type, scanner->line, 0, 0};
}

ALWAYS_INLINE void add_scalar(struct scanner *scanner, const char *start, const char *end)
{
    *vector_extend(&scanner->layout->events) = (struct layout_event){
        YAML_SCALAR_EVENT, scanner->line, (uint32_t)(start - scanner->layout->text.data),
        (uint32_t)(end - start)};
}

/* Whether a character means nothing to YAML, wherever in a scalar it is. */
static inline bool is_plain(char c)
{
    /* A table, because a branch on letter or digit cannot be predicted. */
    static const char marks[256] = "                                "
                                   "    $         . 0123456789      "
                                   " ABCDEFGHIJKLMNOPQRSTUVWXYZ    _"
                                   " abcdefghijklmnopqrstuvwxyz";
    return marks[(unsigned char)c] > ' ';
}

ALWAYS_INLINE bool scan_plain(struct scanner *scanner)
{
    char *start = scanner->at, *end = start;
    while (is_plain(*end))
        end++;
    add_scalar(scanner, start, end);
    scanner->at = end;
    return end > start;
}

/* Starts after the opening quote, and undoubles quotes in place. */
ALWAYS_INLINE bool scan_quoted(struct scanner *scanner)
{
    char *start = scanner->at, *end = start;
    while (!skip(scanner, "'") || *scanner->at == '\'') {
        if (*scanner->at < ' ' || *scanner->at > '~')
            return false;
        *end++ = *scanner->at++;
    }
    add_scalar(scanner, start, end);
    return true;
}

ALWAYS_INLINE bool scan_scalar(struct scanner *scanner)
{
    return skip(scanner, "'") ? scan_quoted(scanner) : scan_plain(scanner);
}

ALWAYS_INLINE bool scan_key(struct scanner *scanner)
{
    const char *start = scanner->at;
    return scan_plain(scanner) && scanner->at - start <= LONGEST_KEY && skip(scanner, ":");
}

/* merge-fdata wraps long lines after a comma. */
ALWAYS_INLINE bool skip_comma(struct scanner *scanner)
{
    if (!skip(scanner, ", "))
        return false;
    if (skip(scanner, "\n" BLOCK_INDENT " ")) {
        scanner->line++;
        skip_spaces(scanner);
    }
    return true;
}

/* A scalar, or collections in brackets and braces. */
ALWAYS_INLINE bool scan_value(struct scanner *scanner)
{
    bool is_mapping[DEEPEST_FLOW + 1] = {false};
    for (int depth = 0; depth < DEEPEST_FLOW;) {
        if (is_mapping[depth] && !(scan_key(scanner) && skip(scanner, " ")))
            return false;
        if (skip(scanner, "{ ")) {
            add_event(scanner, YAML_MAPPING_START_EVENT);
            is_mapping[++depth] = true;
            continue;
        }
        if (skip(scanner, "[ ")) {
            add_event(scanner, YAML_SEQUENCE_START_EVENT);
            is_mapping[++depth] = false;
            if (*scanner->at != ' ') /* or else it is empty */
                continue;
        } else if (!scan_scalar(scanner)) {
            return false;
        }
        for (; depth && (is_mapping[depth] ? skip(scanner, " }") : skip(scanner, " ]")); depth--)
            add_event(scanner,
                      is_mapping[depth] ? YAML_MAPPING_END_EVENT : YAML_SEQUENCE_END_EVENT);
        if (!depth || !skip_comma(scanner))
            return !depth;
    }
    return false;
}

/* Goes from the end of a value to the next line's key, and opens and closes what lies between. */
ALWAYS_INLINE bool scan_indent(struct scanner *scanner, bool *in_block)
{
    scanner->line++;
    if (*in_block) {
        if (skip(scanner, "\n" BLOCK_INDENT))
            return true;
        add_event(scanner, YAML_MAPPING_END_EVENT);
        if (skip(scanner, "\n" BLOCK_DASH)) {
            add_event(scanner, YAML_MAPPING_START_EVENT);
            return true;
        }
        add_event(scanner, YAML_SEQUENCE_END_EVENT);
        *in_block = false;
    }
    return skip(scanner, "\n" FUNCTION_INDENT);
}

/* Starts at a key, and stops at the end of the function's last line. */
ALWAYS_INLINE bool scan_lines(struct scanner *scanner)
{
    for (bool in_block = false; scan_key(scanner);) {
        if (!in_block && skip(scanner, "\n" BLOCK_DASH)) {
            scanner->line++;
            add_event(scanner, YAML_SEQUENCE_START_EVENT);
            add_event(scanner, YAML_MAPPING_START_EVENT);
            in_block = true;
            continue;
        }
        if (!skip(scanner, " "))
            return false;
        skip_spaces(scanner);
        if (!scan_value(scanner))
            return false;
        if (!scan_indent(scanner, &in_block))
            return skip(scanner, LAYOUT_LEAD);
    }
    return false;
}

bool yaml_layout_scan(struct yaml_layout *layout, struct text function)
{
    layout->text.size = layout->events.count = 0;
    buffer_add(&layout->text, "name: ");
    buffer_add_text(&layout->text, function);
    buffer_add_text(&layout->text, (struct text){(char[LAYOUT_LEAD_SIZE]){0}, LAYOUT_LEAD_SIZE});
    struct scanner scanner = {layout, layout->text.data, 0};
    if (!scan_lines(&scanner)) {
        layout->events.count = 0;
        return false;
    }
    add_event(&scanner, YAML_MAPPING_END_EVENT);
    add_event(&scanner, YAML_MAPPING_START_EVENT);
    return true;
}

void yaml_layout_free(struct yaml_layout *layout)
{
    buffer_free(&layout->text);
    free(layout->events.items);
}

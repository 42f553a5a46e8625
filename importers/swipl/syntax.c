#include "importers/swipl/syntax.h"

#include "base/bounds.h"
#include "base/utf8.h"
#include "importers/common/text_report.h"

#include <ctype.h>

#define SYMBOL_CHARACTERS "+-*/\\^<>=~:.?@#&$"

bool prolog_take(struct text *text, const char *token)
{
    *text = text_trim_start(*text);
    return text_skip(text, token);
}

bool prolog_take_code_point(struct text *text, struct buffer *atom)
{
    struct text rest = *text;
    size_t size = text_skip(&rest, "u") ? 4 : text_skip(&rest, "U") ? 8 : 0;
    struct text digits = {rest.data, size && size <= rest.size ? size : rest.size};
    uint64_t code;
    if (!text_take_digits(&digits, size || text_skip(&digits, "x") ? 16 : 8, &code) ||
        (size && digits.size) || code > 0x10FFFF)
        return false;
    *text = text_between(digits.data, text_end(rest));
    if (!size)
        text_skip(text, "\\");
    utf8_add(atom, (uint32_t)code);
    return true;
}

static bool take_quoted(struct text *text, char quote, struct buffer *atom)
{
    static const char letters[] = "abfnrtves", meanings[] = "\a\b\f\n\r\t\v\033 ";
    while (text->size && text->data[0] != '\n') {
        char c = text->data[0];
        *text = text_after(*text, 1);
        if (c == quote && !text_skip(text, (char[]){quote, '\0'}))
            return true;
        if (c == '\\' && prolog_take_code_point(text, atom))
            continue;
        if (c == '\\' && text->size) {
            const char *letter = strchr(letters, c = text->data[0]);
            if (letter)
                c = meanings[letter - letters];
            *text = text_after(*text, 1);
        }
        buffer_add_byte(atom, c);
    }
    return false;
}

/* Adds the atom's characters to the buffer. */
static bool take_atom(struct text *text, struct buffer *atom)
{
    if (prolog_take(text, "'"))
        return take_quoted(text, '\'', atom);
    const char *start = text->data;
    while (text->size &&
           (isalnum((unsigned char)text->data[0]) || text->data[0] == '_' || text->data[0] & 0x80))
        *text = text_after(*text, 1);
    if (text->data == start && !text_starts(*text, "...") &&
        !text_take_while(text, SYMBOL_CHARACTERS).size)
        (void)(text_skip(text, "[]") || text_skip(text, "{}") || text_skip(text, "!") ||
               text_skip(text, ";"));
    buffer_add_text(atom, text_between(start, text->data));
    return text->data > start;
}

bool prolog_take_count(struct text *text, int64_t *count)
{
    bool negative = prolog_take(text, "-");
    struct text digits = text_take_while(text, DIGITS);
    if (negative || !text_to_count(digits, count))
        *count = UNKNOWN;
    return digits.size;
}

bool prolog_take_number(struct text *text, double *number)
{
    char digits[64], *end;
    *text = text_trim_start(*text);
    struct text taken = text_take_while(text, DIGITS ".eE+-");
    snprintf(digits, sizeof digits, "%.*s", TEXT_BRIEF(taken));
    *number = strtod(digits, &end);
    return end > digits && !*end;
}

bool prolog_skip_term(struct text *text, bool *too_deep)
{
    AUTO(buffer) ignored = {0};
    for (size_t depth = 0; text->size && !text_starts(*text, "...");) {
        char c = text->data[0];
        if (!depth && strchr(",)]}", c))
            return true;
        *text = text_after(*text, 1);
        if ((c == '\'' || c == '"') && !take_quoted(text, c, &ignored))
            break;
        depth += c == '(' || c == '[' || c == '{';
        depth -= c == ')' || c == ']' || c == '}';
        if ((*too_deep = depth > LIMIT_NESTING))
            break;
        ignored.size = 0;
    }
    return false;
}

/* An operator as a name may stand in parentheses. */
static bool take_name(struct text *text, struct buffer *predicate)
{
    bool wrapped = prolog_take(text, "(");
    return take_atom(text, predicate) && (!wrapped || prolog_take(text, ")"));
}

bool prolog_take_predicate(struct text *text, struct buffer *predicate)
{
    bool canonical = prolog_take(text, ":(");
    predicate->size = 0;
    if (!take_name(text, predicate))
        return false;
    if (!(canonical ? prolog_take(text, ",") && prolog_take(text, "/(") : prolog_take(text, ":")))
        return !canonical;
    buffer_add(predicate, ":");
    if (!take_name(text, predicate) || !prolog_take(text, canonical ? "," : "/"))
        return false;
    buffer_add(predicate, "/");
    *text = text_trim_start(*text);
    struct text arity = text_take_while(text, DIGITS);
    buffer_add_text(predicate, arity);
    return arity.size && (!canonical || (prolog_take(text, ")") && prolog_take(text, ")")));
}

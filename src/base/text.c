#include "base/text.h"

#include "base/hash.h"

static bool is_among(char c, const char *characters)
{
    return c && strchr(characters, c);
}

bool text_starts(struct text text, const char *prefix)
{
    return text_skip(&text, prefix);
}

bool text_ends(struct text text, const char *suffix)
{
    return text_drop(&text, suffix);
}

const char *text_find(struct text text, const char *needle)
{
    return memmem(text.data, text.size, needle, strlen(needle));
}

const char *text_find_last(struct text text, const char *needle)
{
    size_t size = strlen(needle);
    for (size_t end = text.size; end >= size && end > 0; end--)
        if (text.data[end - size] == needle[0] && !memcmp(text.data + end - size, needle, size))
            return text.data + end - size;
    return NULL;
}

bool text_only(struct text text, const char *characters)
{
    return text_take_while(&text, characters).size && !text.size;
}

struct text text_trim_start(struct text text)
{
    while (text.size && is_blank(text.data[0]))
        text = text_after(text, 1);
    return text;
}

struct text text_trim_end(struct text text)
{
    while (text.size && is_blank(text.data[text.size - 1]))
        text.size--;
    return text;
}

struct text text_trim(struct text text)
{
    return text_trim_start(text_trim_end(text));
}

bool text_skip(struct text *text, const char *prefix)
{
    size_t size = strlen(prefix);
    if (text->size < size || memcmp(text->data, prefix, size) != 0)
        return false;
    *text = text_after(*text, size);
    return true;
}

bool text_drop(struct text *text, const char *suffix)
{
    size_t size = strlen(suffix);
    if (text->size < size || memcmp(text_end(*text) - size, suffix, size) != 0)
        return false;
    text->size -= size;
    return true;
}

struct text text_take_while(struct text *text, const char *characters)
{
    struct text taken = {text->data, 0};
    while (taken.size < text->size && is_among(taken.data[taken.size], characters))
        taken.size++;
    *text = text_after(*text, taken.size);
    return taken;
}

struct text text_drop_while(struct text *text, const char *characters)
{
    const char *end = text_end(*text);
    while (text->size && is_among(text->data[text->size - 1], characters))
        text->size--;
    return text_between(text_end(*text), end);
}

struct text text_take_word(struct text *text)
{
    struct text rest = text_trim_start(*text), word = {rest.data, 0};
    while (word.size < rest.size && !is_blank(word.data[word.size]))
        word.size++;
    *text = text_trim_start(text_after(rest, word.size));
    return word;
}

struct text text_drop_word(struct text *text)
{
    struct text rest = text_trim_end(*text);
    const char *end = text_end(rest);
    while (rest.size && !is_blank(rest.data[rest.size - 1]))
        rest.size--;
    *text = text_trim_end(rest);
    return text_between(text_end(rest), end);
}

struct text text_take_until(struct text *text, const char *separator)
{
    const char *found = text_find(*text, separator);
    struct text taken = found ? text_between(text->data, found) : *text;
    *text = text_after(*text, taken.size + (found ? strlen(separator) : 0));
    return taken;
}

bool text_to_count(struct text text, int64_t *count)
{
    uint64_t number;
    if (!text_take_digits(&text, 10, &number) || text.size || number > INT64_MAX)
        return false;
    *count = (int64_t)number;
    return true;
}

uint64_t text_digest(struct text text)
{
    return XXH3_64bits(text.data, text.size);
}

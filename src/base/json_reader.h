/*
 * Reading JSON as a stream, through yajl.
 *
 * What is read is kept in a document, so that keys may come in any order. But the elements of the
 * long arrays that the caller names are handed over one at a time and then forgotten, so memory
 * follows the largest of them and not the size of the input. A document owns its values and their
 * text.
 */
#pragma once

#include "base/input.h"
#include "base/memory.h"

/* An integer that needs more than 64 bits is a real. */
enum json_type {
    JSON_NULL,
    JSON_BOOLEAN,
    JSON_INTEGER,
    JSON_REAL,
    JSON_STRING,
    JSON_ARRAY,
    JSON_OBJECT
};

/* Values lie in the order of the text, so all that an array or object holds comes right after it.
 */
struct json {
    const char *key; /* of a member of an object */
    union {
        int64_t integer; /* or a boolean */
        double real;
        const char *string;
    };
    uint32_t size; /* the bytes of a string, or the values at any depth in an array or object */
    uint32_t key_size : 29;
    enum json_type type : 3;
};

struct json_document {
    VECTOR(struct json) values; /* the first is the root */
    struct buffer text;         /* of its keys and strings */
    bool is_malformed;          /* reading failed on the syntax, not on a limit or in a visit */
};

/* An array that is left empty in the document, because its elements go to `visit`. While that runs,
 * the input's line is the one on which the element starts. If it fails, it sets the error. */
struct json_stream {
    const char *key; /* "" for an array that is no member of an object */
    size_t depth;    /* 0 for the root, 1 for a member of it, and so on */
    bool (*visit)(const struct json *element, void *context);
    void *context;
};

/* Reads one value into a zeroed document, and leaves the input just after it. The input's line must
 * be the one on which reading starts, and follows along. `streams` is NULL, or ends with an entry
 * that has no key. */
bool json_read(struct input *input, const struct json_stream *streams,
               struct json_document *document, struct error *error);
void json_document_free(struct json_document *document);

/* NULL stands for a value that is not there, and has no type. */
static inline bool json_is(const struct json *value, enum json_type type)
{
    return value && value->type == type;
}

/* Where the value that follows this one, and all within it, would be. */
static inline const struct json *json_after(const struct json *value)
{
    return value + 1 + (value->type >= JSON_ARRAY ? value->size : 0);
}

/* Points `item` at each element of an array, or member of an object, which must be there. */
#define JSON_FOR_EACH(item, container)                                                             \
    for (const struct json *item = (container) + 1; (item) < json_after(container);                \
         (item) = json_after(item))

/* The last member with that key; NULL if there is none, or this is no object. */
const struct json *json_get(const struct json *object, const char *key);
/* Empty unless the value is a string. */
struct text json_as_text(const struct json *value);
/* 0 unless the value is a number. */
double json_as_real(const struct json *value);

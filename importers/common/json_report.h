/* For reports in JSON: finding one, mending a writer's bugs, and asking for its members. */
#pragma once

#include "base/json_reader.h"
#include "importers/common/text_report.h"

typedef bool json_visit(struct import *import, const struct json *value, void *context);

struct json_format {
    const char *marker; /* text that every report holds */
    /* Optional: rewrites text that does not parse, keeping the number of its lines. */
    void (*mend)(struct buffer *text);
    json_visit *read;
    void *context; /* for `read` */
    /* Optional, and not with `mend`: arrays that are visited before `read` gets the rest. */
    const struct json_stream *streams;
};

/* Reads every report in the input, each as a profile of its own. Other output is skipped. */
bool json_read_reports(struct import *import, struct text whole, const struct json_format *format);

/* Escapes the quotes, backslashes and tabs that a writer left bare between each `opener` and the
 * next `closer`. */
void json_mend_quotes(struct buffer *text, const char *opener, const char *closer);

/* Each fails, naming the key, unless the object has such a member. */
bool json_member(struct import *import, const struct json *object, const char *key,
                 enum json_type type, const struct json **member);
bool json_count(struct import *import, const struct json *object, const char *key, int64_t *count);
bool json_number(struct import *import, const struct json *object, const char *key, double *number);
bool json_text(struct import *import, const struct json *object, const char *key,
               struct text *text);

/* Empty, or 0, unless the object has such a member. */
struct text json_text_if_any(const struct json *object, const char *key);
uint32_t json_small_if_any(const struct json *object, const char *key);

/* Visits each element of the array that is the object's member `key`. */
bool json_each(struct import *import, const struct json *object, const char *key, json_visit *visit,
               void *context);

/* Visits a node and, top down and without recursion, all under its "children". */
bool json_walk(struct import *import, const struct json *root,
               bool (*visit)(struct import *import, const struct json *node, size_t depth,
                             void *context),
               void *context);

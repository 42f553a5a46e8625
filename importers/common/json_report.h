/* For reports in JSON: finding one, mending a writer's bugs, and reading it through json-c. */
#pragma once

#include "importers/common/text_report.h"

#include <json-c/json.h>

struct json_format {
    const char *marker; /* text that every report holds */
    /* Optional: rewrites text that does not parse, keeping the number of its lines. */
    void (*mend)(struct buffer *text);
    bool (*read)(struct import *import, json_object *report);
};

/* Reads every report in the input, each as a profile of its own. Other output is skipped. */
bool json_read_reports(struct import *import, struct text whole, const struct json_format *format);

/* Escapes the quotes that a writer left bare between each `opener` and the next `closer`. */
void json_mend_quotes(struct buffer *text, const char *opener, const char *closer);

/* Each fails, naming the key, unless the object has such a member. */
bool json_member(struct import *import, json_object *object, const char *key, json_type type,
                 json_object **member);
bool json_count(struct import *import, json_object *object, const char *key, int64_t *count);
bool json_number(struct import *import, json_object *object, const char *key, double *number);
bool json_text(struct import *import, json_object *object, const char *key, struct text *text);

/* Empty, or 0, unless the object has such a member. */
struct text json_text_if_any(json_object *object, const char *key);
uint32_t json_small_if_any(json_object *object, const char *key);
struct text json_as_text(json_object *string);

typedef bool json_visit(struct import *import, json_object *value, void *context);
/* Visits each element of the array that is the object's member `key`. */
bool json_each(struct import *import, json_object *object, const char *key, json_visit *visit,
               void *context);

/* Visits a node and, top down and without recursion, all under its "children". */
bool json_walk(struct import *import, json_object *root,
               bool (*visit)(struct import *import, json_object *node, size_t depth, void *context),
               void *context);

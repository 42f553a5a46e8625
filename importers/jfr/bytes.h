/* The numbers and strings that a Flight Recorder chunk is made of. Each function takes one from the
 * start of `rest`, and gives false if it is malformed or passes the end. */
#pragma once

#include "base/buffer.h"

/* Seven bits a byte, the lowest first. A ninth byte gives all eight of its bits. */
static inline bool jfr_take_integer(struct text *rest, uint64_t *number)
{
    enum { LAST_BYTE = 8 };
    *number = 0;
    for (size_t i = 0; i < rest->size; i++) {
        uint64_t byte = (unsigned char)rest->data[i];
        *number |= (i == LAST_BYTE ? byte : byte & 0x7f) << 7 * i;
        if (i == LAST_BYTE || byte < 0x80) {
            *rest = text_after(*rest, i + 1);
            return true;
        }
    }
    return false;
}

static inline bool jfr_take_bytes(struct text *rest, uint64_t size, struct text *bytes)
{
    if (size > rest->size)
        return false;
    *bytes = (struct text){rest->data, size};
    *rest = text_after(*rest, size);
    return true;
}

/* Passes over this many integers. */
bool jfr_skip_integers(struct text *rest, uint64_t count);

enum jfr_encoding { JFR_NULL, JFR_EMPTY, JFR_POOLED, JFR_UTF8, JFR_UTF16, JFR_LATIN1 };

struct jfr_string {
    enum jfr_encoding encoding;
    struct text bytes;
    uint64_t id; /* of the constant that holds it, if it is pooled */
};

bool jfr_take_string(struct text *rest, struct jfr_string *string);
/* Adds it as UTF-8. A pooled string adds nothing. */
void jfr_add_string(struct buffer *buffer, struct jfr_string string);

/* An event starts with its whole size and its type. */
struct jfr_event {
    uint64_t type;
    struct text body;
};

enum { JFR_METADATA_EVENT, JFR_CONSTANTS_EVENT };

bool jfr_take_event(struct text *rest, struct jfr_event *event);

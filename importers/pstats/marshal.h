/*
 * As much of Python's marshal format as a profile needs: numbers, strings, tuples and dictionaries,
 * from Python 2 on. The caller asks for the shape that it expects, so nothing recurses.
 *
 * A fault is reported with its byte offset. Strings are interned in the import's profile.
 */
#pragma once

#include "importers/importer.h"

struct marshal_value {
    enum marshal_kind {
        MARSHAL_INTEGER,
        MARSHAL_REAL,
        MARSHAL_STRING,
        MARSHAL_TUPLE,      /* whose items come next in the input */
        MARSHAL_KEPT_TUPLE, /* whose items were read before */
        MARSHAL_DICTIONARY, /* whose keys and values come next, in turn */
    } kind;
    uint32_t count; /* of a tuple's items */
    union {
        int64_t integer;
        double real;
        uint32_t string;
        size_t slot;  /* a tuple's position in `shared` plus 1, or 0 */
        size_t first; /* a kept tuple's position in `kept` */
    };
};

struct marshal {
    struct import *import;
    struct text whole, rest;
    size_t offset;                         /* of the value last read */
    VECTOR(struct marshal_value) shared;   /* what a later value may refer to */
    VECTOR(struct marshal_value) interned; /* the same in Python 2, which shares only strings */
    VECTOR(struct marshal_value) kept;     /* the items of shared tuples */
};

/* Whether `head` opens a dictionary that is empty, or whose first key is a tuple of this size that
 * starts with a string. */
bool marshal_opens_dictionary(struct text head, uint32_t key_size);

/* The next value, or only the opening of a tuple or dictionary. */
bool marshal_read(struct marshal *marshal, struct marshal_value *value);
/* The items of the tuple just read, which must be `count` numbers or strings. */
bool marshal_read_items(struct marshal *marshal, struct marshal_value tuple, uint32_t count,
                        struct marshal_value *items);
/* Takes the end of a dictionary, if that comes next. */
bool marshal_take_end(struct marshal *marshal);

/* Blames the value last read for not being what `expected` describes. */
bool marshal_fail(struct marshal *marshal, const char *expected);
void marshal_free(struct marshal *marshal);

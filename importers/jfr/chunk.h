/* One chunk of a recording, which stands alone: its types, its constants, and the values in it. */
#pragma once

#include "importers/importer.h"
#include "importers/jfr/metadata.h"

enum { JFR_HEADER_SIZE = 68 };

/* A field of a record. All is zero if the record's type has no such field. */
struct jfr_value {
    const struct jfr_field *field;
    uint64_t number;   /* an integer, a constant's id, or an array's length */
    struct text bytes; /* for an array, those of its items */
};

struct jfr_record {
    struct jfr_value values[JFR_ROLES];
};

struct jfr_chunk;
/* Works out what a constant stands for in the profile, such as a function. */
typedef bool jfr_interpreter(const struct jfr_chunk *chunk, struct jfr_value reference,
                             uint32_t *meaning);

/* Threads, stacks, methods, classes and names are written once, and referred to by id. */
struct jfr_constant {
    struct jfr_constant_key {
        uint64_t type, id;
    } key;
    struct text bytes;
    jfr_interpreter *interpreted_by; /* NULL until it has a meaning */
    uint32_t meaning;
};

struct jfr_chunk {
    struct import *import;
    struct text bytes;
    uint64_t offset; /* in the file */
    uint64_t ticks_per_second;
    struct jfr_metadata metadata;
    const struct jfr_type *string_type; /* or NULL */
    TABLE(struct jfr_constant) constants;
};

/* Reads the types and finds the constants, once the first four members are set. */
bool jfr_chunk_index(struct jfr_chunk *chunk, uint64_t metadata_offset);
void jfr_chunk_free(struct jfr_chunk *chunk);

static inline struct text jfr_chunk_events(const struct jfr_chunk *chunk)
{
    return text_after(chunk->bytes, JFR_HEADER_SIZE);
}

/* Blames a byte of the chunk. */
bool jfr_fail(const struct jfr_chunk *chunk, const char *position, const char *cause);

bool jfr_take_record(const struct jfr_chunk *chunk, struct text *rest, const struct jfr_type *type,
                     struct jfr_record *record);

/* What a value refers to, or NULL if that is null or was never written. */
struct jfr_constant *jfr_constant(const struct jfr_chunk *chunk, struct jfr_value value);
/* The same, as a record. That of a missing constant has no fields. */
bool jfr_follow(const struct jfr_chunk *chunk, struct jfr_value value, struct jfr_record *record);
/* Adds the text of a string, or of a constant that starts with one, as a symbol does. */
void jfr_add_text(const struct jfr_chunk *chunk, struct jfr_value value, struct buffer *buffer);

/* A pprof message with its parts found. Fields come in any order, so nothing is read until all
 * are. */
#pragma once

#include "base/protobuf.h"
#include "importers/common/stacks.h"
#include "profile/pprof_fields.h"

/* A mapping, a location or a function. */
struct pprof_part {
    struct pprof_part_key {
        uint64_t field, id;
    } key;
    struct text message;
    uint32_t function; /* in the profile, once a function, or a location without lines, is used */
    /* What drop_frames makes of a function or a location, once that is asked */
    enum pruning { PRUNING_UNKNOWN, PRUNING_NONE, PRUNING_INLINED, PRUNING_WHOLE } pruning;
    uint32_t dropped_lines;            /* the innermost of a location, with PRUNING_INLINED */
    uint32_t first_entry, entry_count; /* of a location that is used: what it puts on a stack */
};

struct pprof_index {
    struct import *import;
    struct text whole;
    VECTOR(struct text) strings;
    TABLE(struct pprof_part) parts;
    struct pprof_part **locations;     /* by id, for the ids that are below the number of parts */
    uint64_t settings[PROFILE_FIELDS]; /* the profile's own integer fields */
};

bool pprof_index_build(struct pprof_index *index, struct import *import);
void pprof_index_free(struct pprof_index *index);

/* Blames the byte at `position`, counted in the message once it is decompressed. Returns false. */
bool pprof_fail(const struct pprof_index *index, const char *position, const char *cause);

/* `user` is the message that refers to it, for the error. */
bool pprof_string(const struct pprof_index *index, struct text user, uint64_t number,
                  struct text *string);
struct pprof_part *pprof_part(const struct pprof_index *index, struct text user, unsigned field,
                              uint64_t id);
bool pprof_integers(const struct pprof_index *index, struct text message, uint64_t *integers,
                    size_t count);

/* Takes fields up to the next message that has this number. */
bool pprof_take(struct text *rest, unsigned number, struct text *message);

/* The lists of one sample. Their memory is used again for the next. */
struct pprof_sample {
    VECTOR(uint64_t) locations, values;
};

bool pprof_read_sample(const struct pprof_index *index, struct text message, size_t type_count,
                       struct pprof_sample *sample);
void pprof_sample_free(struct pprof_sample *sample);

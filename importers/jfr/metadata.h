/* A chunk's description of its own types. Their numbers, and the order of their fields, differ
 * between versions and between writers, so only names are relied on. */
#pragma once

#include "base/table.h"
#include "importers/jfr/bytes.h"

/* The fields that profdb reads, in whichever type has them. */
enum jfr_role {
    JFR_UNREAD,
    JFR_THREAD,
    JFR_STACK,
    JFR_WEIGHT,
    JFR_OBJECT_SIZE,
    JFR_BUFFER_SIZE,
    JFR_SAMPLES,
    JFR_JAVA_NAME,
    JFR_SYSTEM_NAME,
    JFR_TRUNCATED,
    JFR_FRAMES,
    JFR_METHOD,
    JFR_LINE,
    JFR_TYPE,
    JFR_NAME,
    JFR_DESCRIPTOR,
    JFR_START,
    JFR_DURATION,
    JFR_PERIOD,
    JFR_STATE,
    JFR_ID,
    JFR_VALUE,
    JFR_ROLES
};

/* How a value is written. */
enum jfr_form { JFR_RECORD, JFR_INTEGER, JFR_BYTE, JFR_FLOAT, JFR_DOUBLE, JFR_STRING };

struct jfr_field {
    uint64_t type_id;
    const struct jfr_type *type;
    enum jfr_role role;
    bool is_array;
    bool is_pooled; /* it holds the id of a constant */
};

struct jfr_type {
    uint64_t key; /* its id */
    const char *name;
    enum jfr_form form;
    size_t first_field, field_count;
};

struct jfr_metadata {
    TABLE(struct jfr_type) types;
    VECTOR(struct jfr_field) fields;
    VECTOR(const char *) strings;
    struct arena arena;
};

/* From the body of a metadata event. If that is malformed, `rest` is left near the fault. */
bool jfr_take_metadata(struct text *rest, struct jfr_metadata *metadata);
/* NULL if there is none. */
const struct jfr_type *jfr_type_named(const struct jfr_metadata *metadata, const char *name);
void jfr_metadata_free(struct jfr_metadata *metadata);

/*
 * Walking a YAML stream by libyaml's events, with tables that say what a mapping may hold.
 *
 * Each function that reads a value starts at its first event and stops at its last.
 *
 * libyaml is handed the text only up to the next function's name. When it has opened that function,
 * yaml_layout.h scans as many functions as it can, and libyaml never sees them: it goes on with the
 * name of a later one, in the state in which it would have been anyway.
 */
#pragma once

#include "importers/bolt/yaml_layout.h"
#include "importers/importer.h"

struct yaml_reader {
    struct import *import;
    yaml_parser_t parser;
    yaml_event_t event;
    int depth;
    size_t line_size;   /* of the last line handed to libyaml, so far */
    size_t pending;     /* the bytes handed to it since it last gave an event */
    bool has_stand_ins; /* for bytes that are not UTF-8 */
    size_t newlines;    /* that it was handed */
    bool at_lead;       /* what it was last handed ends with LAYOUT_LEAD */
    bool at_end;        /* it was told that the input has ended */
    bool libyaml_only;  /* the layout is not tried */
    struct yaml_layout layout;
    size_t next_event;    /* of the layout; 0 if `event` is libyaml's */
    size_t skipped_lines; /* that libyaml has not seen */
    VECTOR(char *) unknown_keys;
};

struct yaml_field;

/* Reads one value into `record`, the struct that stands for the mapping around it. */
typedef bool yaml_read_value(struct yaml_reader *reader, const struct yaml_field *field,
                             void *record);

struct yaml_field {
    const char *key; /* NULL ends a table */
    yaml_read_value *read;
    size_t offset; /* in the record, for the readers of scalars */
    bool required;
};

void yaml_reader_open(struct yaml_reader *reader, struct import *import);
void yaml_reader_free(struct yaml_reader *reader);
bool yaml_advance(struct yaml_reader *reader);
/* After a failure: says so if the cause is that the file ends in mid-line. Returns false. */
bool yaml_blame_cut(struct yaml_reader *reader);

/* Unknown keys are skipped with a warning; repeated and missing ones are refused. */
bool yaml_read_mapping(struct yaml_reader *reader, const struct yaml_field *fields, void *record);
/* Calls `read` for each element. A value that is left blank is an empty list. */
bool yaml_read_list(struct yaml_reader *reader, const struct yaml_field *field,
                    yaml_read_value *read, void *record);
/* Adds any value to `flow`, on one line. */
bool yaml_copy_value(struct yaml_reader *reader, struct buffer *flow);
bool yaml_read_scalar(struct yaml_reader *reader, const struct yaml_field *field,
                      struct text *text);

/* Into a uint32_t, a uint64_t, an int64_t that is not negative, and the id of a string. */
yaml_read_value yaml_read_u32, yaml_read_u64, yaml_read_count, yaml_read_name;
/* Into a const char * in the profile's arena, NULL if empty. */
yaml_read_value yaml_read_string;

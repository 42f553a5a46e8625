/* The field numbers of pprof's profile.proto, for its importer and its exporter. */
#pragma once

enum {
    PROFILE_SAMPLE_TYPE = 1,
    PROFILE_SAMPLE,
    PROFILE_MAPPING,
    PROFILE_LOCATION,
    PROFILE_FUNCTION,
    PROFILE_STRING,
    PROFILE_DROP_FRAMES,
    PROFILE_KEEP_FRAMES,
    PROFILE_PERIOD_TYPE = 11,
    PROFILE_PERIOD,
    PROFILE_COMMENT,
    PROFILE_DEFAULT_TYPE,
    PROFILE_FIELDS
};
enum { TYPE_NAME = 1, TYPE_UNIT, TYPE_FIELDS };
enum { SAMPLE_LOCATION = 1, SAMPLE_VALUE, SAMPLE_LABEL };
enum { LABEL_NAME = 1, LABEL_TEXT, LABEL_FIELDS };
enum { ANY_ID = 1 }; /* of a mapping, a location or a function */
enum {
    MAPPING_START = 2,
    MAPPING_LIMIT,
    MAPPING_OFFSET,
    MAPPING_FILE,
    MAPPING_FIELDS,
    MAPPING_HAS_FUNCTIONS
};
enum { LOCATION_MAPPING = 2, LOCATION_ADDRESS, LOCATION_LINE, LOCATION_FIELDS };
enum { LINE_FUNCTION = 1, LINE_NUMBER, LINE_FIELDS };
enum { FUNCTION_NAME = 2, FUNCTION_SYMBOL, FUNCTION_FILE, FUNCTION_LINE, FUNCTION_FIELDS };

/* The comment by which an export says that each sample is a function alone, for lack of stacks. */
#define PPROF_NO_STACKS "profdb: this profile has no stacks, so cum repeats flat"

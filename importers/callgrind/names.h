/* Callgrind's compressed names: "(7) text" defines 7, and "(7)" uses it. Some writers use a number
 * before they define it, or never do, so a name is only known once the whole file is read. */
#pragma once

#include "importers/importer.h"

enum name_table { OBJECTS, FILES, FUNCTIONS };

/* Both are 0 for no name. */
struct name {
    uint32_t string;  /* of the profile */
    uint32_t awaited; /* else the position, plus 1, of an abbreviation that was not yet defined */
};

struct abbreviation {
    struct abbreviation_key {
        uint64_t table, number;
    } key;
    uint32_t first, latest; /* strings: each part of a file may define a number anew */
    int64_t line;           /* where it first stands */
};

struct names {
    struct import *import;
    TABLE(struct abbreviation) abbreviations;
};

bool names_read(struct names *names, enum name_table table, struct text text, struct name *name);
/* Empty if the name was never defined. */
struct text names_text(const struct names *names, struct name name);
/* Blames the line that first used a name that was never defined. Returns false. */
bool names_fail_undefined(const struct names *names, struct name name);
void names_free(struct names *names);

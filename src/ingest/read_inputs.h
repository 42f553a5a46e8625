/*
 * Reading many inputs into one profile, on all cores.
 *
 * Inputs, and pieces of those that can be split, are parsed side by side and added in their order.
 * So memory follows the size of the result, and the result does not depend on timing.
 * An archive stands for its members. A binary profile stands for the text that its tool prints.
 */
#pragma once

#include "base/files.h"
#include "importers/importer.h"
#include "ingest/locate.h"
#include "profile/input_file.h"

struct read_options {
    const struct importer *importer; /* NULL to tell each input's format from its content */
    bool for_merge; /* only the formats that `merge` writes are read: see importer_for_merge */
    const int64_t *weights; /* optional: for each file, what its counts are multiplied by */
    enum conflict_policy policy;
    bool records_only; /* neither costs nor digests are wanted */
    bool keep_sources;
    bool allow_empty;               /* an input may have no records although `importer` is given */
    bool skip_bad;                  /* leave out, with a warning, an input that cannot be read */
    const struct input_files *held; /* optional: those of the run to append to; see held.h */
    struct binary_choice binary;    /* optional */

    /* Optional. Called by one thread at a time, with the number of bytes read from disk. */
    void (*on_progress)(void *context, size_t bytes);
    void *context;
};

struct reading {
    struct profile *profile;
    struct input_files sources;        /* the inputs that are in the profile */
    VECTOR(const char *) already_held; /* paths */
    struct arena paths; /* of members of archives; others belong to the list of files */
    size_t skipped;
};

bool read_inputs(const struct files *files, const struct read_options *options,
                 struct reading *reading, struct error *error);
void reading_free(struct reading *reading);

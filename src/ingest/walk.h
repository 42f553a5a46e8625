/* Opening the inputs of a reading in turn, with the members of each archive in its place. */
#pragma once

#include "ingest/convert.h"
#include "ingest/held.h"
#include "ingest/read_inputs.h"

/* A set of texts, by their digests. */
struct seen {
    TABLE(struct seen_text) digests;
};

/* One input, from when it is opened until all of it is in the sum. */
struct file {
    const char *path; /* of a member: its archive's path, a slash and its name */
    int64_t weight;
    struct input input; /* which has failed, if the file could not be opened */
    struct receipt receipt;
    struct fingerprint *beginnings; /* those of the receipt */
    bool is_member;                 /* its stream must be closed before the walk goes on */
    bool may_be_copy;     /* an earlier member has its name, but for the ending of a compression */
    const char *left_out; /* why a member does not count, or NULL */

    /* For an archive */
    bool is_archive;
    struct unpacker *members; /* while the walk is inside it */
    struct seen names, homes;

    /* For the reader */
    const struct conversion *conversion; /* NULL if profdb reads the bytes itself */
    struct original original;
    const struct importer *importer; /* NULL if the file is blank, or could not be opened */
    struct profile *start;           /* its header, which each piece begins with */
    bool split;
    int64_t lines_folded;
};

/* Whether the set had the text already. It has it afterwards. */
bool was_seen(struct seen *seen, struct text text);

struct walk {
    const struct files *files;
    const struct read_options *options;
    const struct held *held;
    struct arena *paths; /* for those of members */
    atomic_size_t bytes_read;
    size_t next_path, member_count;
    VECTOR(struct file *) archives; /* each is inside the one before */
};

/* NULL at the end. An archive is given only if it fails. The caller deletes the file. */
struct file *walk_next(struct walk *walk);
void walk_free(struct walk *walk);
void file_delete(struct file *file);

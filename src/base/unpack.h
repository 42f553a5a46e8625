/* Reading the files in a zip or tar archive, one after another, as the archive streams by. */
#pragma once

#include "base/input.h"

struct member {
    const char *name; /* valid until the next member; NULL at the end of the archive */
    bool is_folder;
    struct stream *stream; /* of a regular file, else NULL; to be closed before the next member */
};

/* NULL unless the input is an archive. If it is, the result takes over all that the input owns. */
struct unpacker *unpack_open(struct input *input);
bool unpack_next(struct unpacker *unpacker, struct member *member, struct error *error);
void unpack_close(struct unpacker *unpacker);

/* Like stream_open_decoder, for xz and bzip2. */
struct stream *unpack_open_decoder(struct stream *source, struct text head);

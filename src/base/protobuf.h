/* The wire format of protocol buffers: a message is a run of numbered fields. */
#pragma once

#include "base/buffer.h"

struct protobuf_field {
    uint64_t number;
    bool is_bytes;
    uint64_t integer;  /* unless it is bytes */
    struct text bytes; /* a string, a message, or packed integers */
};

/* These leave the text as it is if it does not start with a whole one. */
bool protobuf_take_integer(struct text *text, uint64_t *integer);
bool protobuf_take_field(struct text *message, struct protobuf_field *field);

/* Sets `integers[n]` for each integer field n below `count`. Fails if the message is not whole. */
bool protobuf_read_integers(struct text message, uint64_t *integers, size_t count);

void protobuf_add_packed(struct buffer *buffer, uint64_t integer);
void protobuf_add_integer(struct buffer *buffer, unsigned number, uint64_t integer);
void protobuf_add_bytes(struct buffer *buffer, unsigned number, struct text bytes);
/* Adds `message` as a field, and empties it. */
void protobuf_move_message(struct buffer *buffer, unsigned number, struct buffer *message);

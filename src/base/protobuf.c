#include "base/protobuf.h"

enum { VARINT = 0, FIXED_64 = 1, BYTES = 2, FIXED_32 = 5, TYPE_BITS = 3, LONGEST_VARINT = 10 };

bool protobuf_take_integer(struct text *text, uint64_t *integer)
{
    *integer = 0;
    for (size_t i = 0; i < text->size && i < LONGEST_VARINT; i++) {
        if (i == LONGEST_VARINT - 1 && (unsigned char)text->data[i] > 1) /* more than 64 bits */
            return false;
        *integer |= (uint64_t)(text->data[i] & 0x7F) << (7 * i);
        if (!(text->data[i] & 0x80)) {
            *text = text_after(*text, i + 1);
            return true;
        }
    }
    return false;
}

bool protobuf_take_field(struct text *message, struct protobuf_field *field)
{
    struct text rest = *message;
    uint64_t key, size = 0;
    if (!protobuf_take_integer(&rest, &key))
        return false;
    uint64_t type = key & ((1 << TYPE_BITS) - 1);
    *field = (struct protobuf_field){key >> TYPE_BITS, type == BYTES, 0, text_of("")};
    if (type == FIXED_64 || type == FIXED_32)
        size = type == FIXED_64 ? sizeof(uint64_t) : sizeof(uint32_t);
    else if ((type != VARINT && type != BYTES) ||
             !protobuf_take_integer(&rest, type == BYTES ? &size : &field->integer))
        return false;
    if (size > rest.size || !field->number)
        return false;
    if (type == BYTES)
        field->bytes = (struct text){rest.data, size};
    *message = text_after(rest, size);
    return true;
}

bool protobuf_read_integers(struct text message, uint64_t *integers, size_t count)
{
    for (struct protobuf_field field; protobuf_take_field(&message, &field);)
        if (field.number < count && !field.is_bytes)
            integers[field.number] = field.integer;
    return !message.size;
}

void protobuf_add_packed(struct buffer *buffer, uint64_t integer)
{
    for (; integer > 0x7F; integer >>= 7)
        buffer_add_byte(buffer, (char)(integer | 0x80));
    buffer_add_byte(buffer, (char)integer);
}

void protobuf_add_integer(struct buffer *buffer, unsigned number, uint64_t integer)
{
    protobuf_add_packed(buffer, number << TYPE_BITS | VARINT);
    protobuf_add_packed(buffer, integer);
}

void protobuf_add_bytes(struct buffer *buffer, unsigned number, struct text bytes)
{
    protobuf_add_packed(buffer, number << TYPE_BITS | BYTES);
    protobuf_add_packed(buffer, bytes.size);
    buffer_add_text(buffer, bytes);
}

void protobuf_move_message(struct buffer *buffer, unsigned number, struct buffer *message)
{
    protobuf_add_bytes(buffer, number, buffer_text(message));
    message->size = 0;
}

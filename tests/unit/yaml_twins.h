/* Reads one text twice, with the scanner of LLVM's layout and with libyaml alone. */
#pragma once

#include "importers/bolt/yaml_reader.h"

#include <inttypes.h>

/* Writes down all that an importer can learn of an event, and what it would be told if it failed
 * there. */
static inline void note_event(struct yaml_reader *reader, struct buffer *notes)
{
    const yaml_event_t *event = &reader->event;
    struct input *input = reader->import->input;
    buffer_printf(notes, "\n%d at %" PRId64 " in %d ", event->type, input->line, reader->depth);
    if (event->type == YAML_SCALAR_EVENT)
        buffer_add_text(notes, (struct text){(const char *)event->data.scalar.value,
                                             event->data.scalar.length + 1});
    *reader->import->error = (struct error){0};
    yaml_blame_cut(reader);
    buffer_printf(notes, "%" PRId64 " %s", input->line, reader->import->error->cause);
}

/* Returns how many of the events did not come from libyaml. */
static inline size_t note_events(struct text text, bool libyaml_only, struct buffer *notes)
{
    AUTO(input) input = {0};
    buffer_add_text(&input.buffer, text);
    buffer_string(&input.buffer);
    struct error error = {0};
    struct import import = {.input = &input, .error = &error};
    AUTO(yaml_reader) reader;
    yaml_reader_open(&reader, &import);
    reader.libyaml_only = libyaml_only;
    size_t scanned = 0;
    while (yaml_advance(&reader) && reader.event.type != YAML_STREAM_END_EVENT) {
        note_event(&reader, notes);
        scanned += reader.next_event > 0;
    }
    buffer_printf(notes, "\n%" PRId64 " %s", error.line, error.cause);
    return scanned;
}

static inline bool yaml_twins_agree(struct text text, size_t *scanned)
{
    AUTO(buffer) fast = {0};
    AUTO(buffer) slow = {0};
    *scanned = note_events(text, false, &fast);
    return !note_events(text, true, &slow) && text_equal(buffer_text(&fast), buffer_text(&slow));
}

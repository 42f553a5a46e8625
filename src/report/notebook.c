#include "report/notebook.h"

#include "base/json.h"

static void take_note(struct context *context, const char *line)
{
    struct notebook *self = (struct notebook *)context;
    size_t known = self->said.count;
    json_push(&self->pending, value_text(line));
    (void)table_intern(&self->said, (struct said){text_digest(text_of(line))});
    if (self->said.count > known)
        note(self->front, "%s", line);
}

static void pass_progress(struct context *context, size_t bytes, size_t total)
{
    struct context *front = ((struct notebook *)context)->front;
    front->on_progress(front, bytes, total);
}

struct notebook notebook_new(struct context *front)
{
    struct notebook notebook = {*front, front};
    notebook.context.on_note = take_note;
    notebook.context.on_progress = front->on_progress ? pass_progress : NULL;
    return notebook;
}

void notebook_free(struct notebook *notebook)
{
    notebook->context.on_note = notebook->front->on_note;
    notebook->context.on_progress = notebook->front->on_progress;
    *notebook->front = notebook->context;
    table_free(&notebook->said);
    buffer_free(&notebook->pending);
}

void notebook_put(struct context *context, struct buffer *json)
{
    struct buffer *pending = &((struct notebook *)context)->pending;
    json_put(json, "notes", value_json(json_pushed(pending).text.data));
    pending->size = 0;
}

static void copy_notes(struct buffer *to, const struct buffer *from)
{
    to->size = 0;
    if (from->size)
        buffer_add_text(to, buffer_text(from));
}

void notebook_save(struct context *context, struct buffer *notes)
{
    copy_notes(notes, &((struct notebook *)context)->pending);
}

void notebook_restore(struct context *context, const struct buffer *notes)
{
    copy_notes(&((struct notebook *)context)->pending, notes);
}

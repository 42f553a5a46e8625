#include "importers/harness/harness.h"

#include <math.h>

void harness_free(struct harness *self)
{
    free(self->benchmarks.items);
    free(self->figures.items);
    arena_free(&self->arena);
}

struct text harness_keep(struct harness *self, struct text text)
{
    return text.size ? (struct text){arena_copy(&self->arena, text.data, text.size), text.size}
                     : text_of("");
}

void harness_begin(struct harness *self, struct text name, struct text group)
{
    vector_push(&self->benchmarks,
                (struct benchmark){harness_keep(self, name), harness_keep(self, group),
                                   self->import->input->line});
}

static void add_figure(struct harness *self, struct text measure, struct text unit, double value)
{
    vector_push(&self->figures, (struct figure){(uint32_t)self->benchmarks.count - 1, measure,
                                                harness_keep(self, unit), value});
}

void harness_add(struct harness *self, const char *measure, struct text unit, double value)
{
    add_figure(self, text_of(measure), unit, value);
}

void harness_add_own(struct harness *self, struct text measure, struct text unit, double value)
{
    const struct benchmark *benchmark = vector_last(&self->benchmarks);
    if (isfinite(value) && value >= 0)
        add_figure(self, harness_keep(self, measure), unit, value);
    else
        profile_warn(self->import->profile, benchmark->line,
                     "left out %.*s of %.*s, which is not a number of 0 or more",
                     TEXT_BRIEF(measure), TEXT_BRIEF(benchmark->name));
}

void harness_warn_of_mean(struct harness *self, const char *remedy)
{
    const struct benchmark *benchmark = vector_last(&self->benchmarks);
    profile_warn(self->import->profile, benchmark->line,
                 "%.*s has only a mean, which counts as one repeat: %s",
                 TEXT_BRIEF(benchmark->name), remedy);
}

bool harness_finish(struct harness *self)
{
    FOR_EACH (figure, &self->figures) {
        const struct benchmark *benchmark = &self->benchmarks.items[figure->benchmark];
        self->import->input->line = benchmark->line;
        if (!import_result(self->import,
                           (struct repeat){benchmark->name, figure->measure, figure->unit,
                                           figure->value, benchmark->group}))
            return benchmark->name.size &&
                   fail_more(self->import->error, ", in %.*s", TEXT_BRIEF(benchmark->name));
    }
    return true;
}

static bool skip_non_number(struct text *text)
{
    return text_skip(text, "NaN") || text_skip(text, "Infinity") || text_skip(text, "-Infinity");
}

static void add_with_nulls(struct buffer *mended, struct text json)
{
    for (bool in_string = false, escaped = false; json.size;) {
        char c = json.data[0];
        if (!in_string && (c == 'N' || c == 'I' || c == '-') && skip_non_number(&json)) {
            buffer_add(mended, "null");
            continue;
        }
        in_string = c != '\n' && in_string != (c == '"' && !escaped);
        escaped = c == '\\' && !escaped;
        buffer_add_byte(mended, c);
        json = text_after(json, 1);
    }
}

bool harness_read_json(struct harness *self, struct json_stream benchmarks)
{
    struct import *import = self->import;
    struct text whole;
    if (!input_whole(import->input, &whole))
        return false;
    struct buffer mended = {0};
    add_with_nulls(&mended, whole);
    buffer_free(&import->input->buffer);
    import->input->buffer = mended;
    import->input->position = 0;

    AUTO(json_document) document = {0};
    const struct json *list;
    return json_file_read(import, (struct json_stream[]){benchmarks, {0}}, &document) &&
           (!benchmarks.depth ||
            json_member(import, document.values.items, benchmarks.key, JSON_ARRAY, &list)) &&
           harness_finish(self);
}

double harness_number(const struct json *value)
{
    return json_is(value, JSON_INTEGER) || json_is(value, JSON_REAL) ? json_as_real(value) : NAN;
}

void harness_add_parameters(struct buffer *text, const struct json *parameters)
{
    if (!json_is(parameters, JSON_OBJECT))
        return;
    JSON_FOR_EACH (parameter, parameters) {
        buffer_add(text, parameter == parameters + 1 ? "" : ",");
        buffer_add_text(text, (struct text){parameter->key, parameter->key_size});
        buffer_add(text, "=");
        buffer_add_text(text, json_as_text(parameter));
    }
}

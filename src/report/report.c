/*
 * The report: a page that holds its parts, as many as fit its budget. They are a JSON array of
 * {name, series, metric, content}, where a null series or metric stands for any.
 */
#include "report/report.h"

#include "base/json.h"
#include "base/output.h"
#include "report/notebook.h"
#include "report/parts.h"
#include "report/view.h"

#include <sys/param.h>

enum { MOST_BYTES = 5 * 1000 * 1000, FEWEST_FUNCTIONS = 20 };
/* How many callers and callees are listed for each leading function, if there is room. */
enum { MOST_NEIGHBOURS_EACH = 3 };

/* The parts about one series. */
struct embedding {
    struct report_data data;
    const char *series; /* NULL unless it is of a suite */
    const char *own_metric;
    struct rows metrics; /* the others that the page offers */
    struct buffer json;
};

static void embedding_free(struct embedding *self)
{
    report_data_free(&self->data);
    rows_free(&self->metrics);
    buffer_free(&self->json);
}

static void embed(struct embedding *self, const char *name, const char *metric)
{
    json_break(&self->json, 1, true);
    json_open(&self->json, NULL, '{');
    json_put(&self->json, "name", value_text(name));
    json_put(&self->json, "series", value_text(self->series));
    json_put(&self->json, "metric", value_text(metric));
    data_finish(&self->data, &self->json, "content");
    json_close(&self->json, '}');
}

/* The page shows why, in place of the part. */
static void embed_refusal(struct embedding *self, const char *name, const char *metric)
{
    data_clear(&self->data);
    json_put(&self->data.json, "error", value_text(self->data.error->cause));
    embed(self, name, metric);
}

/* Only in its own metric does a part that is refused keep the report from being written. */
static bool embed_part(struct embedding *self, const struct part *part)
{
    struct report_data *data = &self->data;
    if (!data_choose_metric(data, self->own_metric) || !part->add(data))
        return false;
    embed(self, part->name, part->serves_all_metrics ? NULL : self->own_metric);
    for (size_t row = 0; !part->serves_all_metrics && row < rows_count(&self->metrics); row++) {
        const char *metric = rows_string(&self->metrics, row, "metric");
        if (data_choose_metric(data, metric) && part->add(data))
            embed(self, part->name, metric);
        else
            embed_refusal(self, part->name, metric);
    }
    return true;
}

static bool embed_parts(struct embedding *self)
{
    struct report_data *data = &self->data;
    for (const struct part *part = report_parts; part->name; part++)
        if (part_is_in_report(part, data->query) && !embed_part(self, part))
            return false;
    if (!data_choose_metric(data, self->own_metric) || !data_add_names(data))
        return false;
    embed(self, "names", NULL);
    return true;
}

static bool find_other_metrics(struct embedding *self)
{
    AUTO(rows) all = {0};
    if (!data_find_metrics(&self->data, &all))
        return false;
    self->metrics = rows_like(&all);
    for (size_t row = 0; row < rows_count(&all); row++)
        if (!same_string(rows_string(&all, row, "metric"), self->own_metric))
            rows_add_row(&self->metrics, rows_row(&all, row));
    return true;
}

/* One list serves every metric, so that a function stays chosen when the metric changes. */
static bool list_functions(struct embedding *self, size_t neighbours)
{
    struct report_data *data = &self->data;
    if (!self->own_metric)
        return true;
    size_t others = rows_count(&self->metrics);
    bool ok = data_list_costliest(data, self->own_metric, data->room);
    for (size_t row = 0; ok && row < others; row++)
        ok = data_list_costliest(data, rows_string(&self->metrics, row, "metric"),
                                 data->room / 2 / others);
    return ok && data_list_neighbours(data, neighbours);
}

/* What was said while the runs were prepared holds for all of their parts. */
static void embed_notes(struct query *query, const char *series, struct buffer *json)
{
    AUTO(embedding) self = {report_data_new(query, 0), series};
    embed(&self, "notes", NULL);
    json_put(json, NULL, value_json(buffer_string(&self.json)));
}

/* Lists fewer callers and callees, and then fewer functions, until the parts fit. */
static bool add_series(struct query *query, const char *series, size_t budget, struct buffer *json)
{
    if (!view_prepare(query))
        return false;
    embed_notes(query, series, json);
    size_t room = series ? MOST_FUNCTIONS * budget / MOST_BYTES : MOST_FUNCTIONS;
    AUTO(embedding) self = {report_data_new(query, room), series, query->metric};
    if (!find_other_metrics(&self))
        return false;
    for (size_t neighbours = room * MOST_NEIGHBOURS_EACH;;) {
        if (!list_functions(&self, neighbours) || !embed_parts(&self))
            return false;
        if (self.json.size <= budget || room < FEWEST_FUNCTIONS) {
            json_put(json, NULL, value_json(buffer_string(&self.json)));
            return true;
        }
        size_t fitting =
            MIN(self.data.functions.count, room + neighbours) * budget / self.json.size;
        room = MIN(room, MAX(fitting, room * budget / self.json.size) * 3 / 4);
        neighbours = MAX(fitting * 3 / 4, room + room / 4) - room;
        data_start_over(&self.data, room);
        self.json.size = 0;
    }
}

/* A series that cannot be shown is a line of the suite, and does not keep the rest from it. */
static bool add_suite(struct view *view, size_t budget, struct buffer *json)
{
    AUTO(embedding) self = {report_data_new(&view->whole, MOST_FUNCTIONS)};
    for (const struct part *part = report_parts; part->subject == ABOUT_SUITE; part++) {
        if (!part->add(&self.data))
            return false;
        embed(&self, part->name, NULL);
    }
    size_t left = view->suite.series.count;
    FOR_EACH (series, &view->suite.series) {
        AUTO(query) query = suite_query(&view->suite, series);
        size_t share = (budget > self.json.size ? budget - self.json.size : 0) / left--;
        self.series = series->name;
        if (series->runs.count && !add_series(&query, series->name, share, &self.json))
            embed_refusal(&self, "overview", NULL);
    }
    json_put(json, NULL, value_json(buffer_string(&self.json)));
    return true;
}

static bool make_page(struct view *view, struct buffer *page)
{
    AUTO(buffer) parts = {0};
    report_add_page(page, "[]");
    size_t budget = MOST_BYTES - page->size;
    json_open(&parts, NULL, '[');
    if (!(view->is_suite ? add_suite(view, budget, &parts)
                         : add_series(&view->whole, NULL, budget, &parts)))
        return false;
    json_close(&parts, ']');
    page->size = 0;
    report_add_page(page, buffer_string(&parts));
    return true;
}

static bool write_page(struct context *context, const struct request *request, const char *path)
{
    struct error *error = &context->error;
    AUTO(view) view = {0};
    AUTO(buffer) page = {0};
    AUTO(output) output = {0};
    if (!view_open(&view, context, request) || !make_page(&view, &page) ||
        !context_check_output(context, path) || !query_finish(&view.whole) ||
        !output_open(&output, path, error))
        return false;
    buffer_flush(&page, output.stream);
    if (!output_commit(&output, error))
        return false;
    if (output.path)
        note(context, "wrote %s", path);
    return true;
}

bool report_write(struct context *context, const struct request *request, const char *path)
{
    AUTO(notebook) notebook = notebook_new(context);
    return write_page(&notebook.context, request, path);
}

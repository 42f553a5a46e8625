/* The JSON of +RTS -pj. */
#include "importers/common/json_report.h"
#include "importers/ghc/ghc.h"
#include "profile/tree.h"

#include <math.h>

struct cost_centre {
    int64_t key; /* its id */
    const struct json *description;
    uint32_t function; /* once a node has used it */
};

struct ghc_json {
    struct ghc_report report;
    TABLE(struct cost_centre) centres;
};

static void ghc_json_free(struct ghc_json *json)
{
    ghc_report_free(&json->report);
    table_free(&json->centres);
}

/* The rest of the line from the key on, or nothing. */
static struct text line_of(const struct buffer *text, const char *key)
{
    struct text whole = buffer_text(text);
    struct text rest = text_between(text_find(whole, key) ?: text_end(whole), text_end(whole));
    return text_take_until(&rest, "\n");
}

/* 9.0.2 leaves quotes bare, and gives total_time the locale's decimal comma. */
static void mend(struct buffer *text)
{
    static const char *const unused_keys[] = {"\"arguments\":", "\"rts_arguments\":"};
    for (size_t i = 0; i < COUNT_OF(unused_keys); i++) {
        struct text line = line_of(text, unused_keys[i]);
        memset(text->data + (line.data - text->data), ' ', line.size);
    }
    struct text time = line_of(text, "\"total_time\":");
    text_take_until(&time, ",");
    if (time.size && is_digit(time.data[0]))
        text->data[time.data - text->data - 1] = '.';
    json_mend_quotes(text, "\"label\": \"", "\", \"module\": ");
    json_mend_quotes(text, "\"src_loc\": \"", "\", \"is_caf\": ");
}

static bool read_cost_centre(struct import *import, const struct json *description, void *context)
{
    struct ghc_json *json = context;
    int64_t id;
    if (!json_count(import, description, "id", &id))
        return false;
    (void)table_intern(&json->centres, (struct cost_centre){id, description, 0});
    return true;
}

static bool find_function(struct import *import, struct ghc_json *json, int64_t id,
                          uint32_t *function)
{
    struct cost_centre *centre = table_find(&json->centres, id);
    struct text label;
    if (!centre)
        return import_fail(import, "damaged report: a node names a cost centre that is not listed");
    if (!centre->function &&
        !(json_text(import, centre->description, "label", &label) &&
          ghc_function(import, label, json_text_if_any(centre->description, "module"),
                       json_text_if_any(centre->description, "src_loc"), &centre->function)))
        return false;
    *function = centre->function;
    return true;
}

static bool read_node(struct import *import, const struct json *node, size_t depth, void *context)
{
    struct ghc_json *json = context;
    int64_t id, entries, ticks, bytes;
    uint32_t function = 0, frame;
    if (!json_count(import, node, "id", &id) || !json_count(import, node, "entries", &entries) ||
        !json_count(import, node, "ticks", &ticks) || !json_count(import, node, "alloc", &bytes) ||
        !find_function(import, json, id, &function) ||
        !tree_path_add(import, &json->report.path, depth, function, &frame))
        return false;
    ghc_add_counts(import, &json->report, frame, ticks, bytes);
    profile_add_cost(import->profile, OF_FRAME,
                     (struct cost){{frame, json->report.calls}, entries, UNKNOWN});
    return true;
}

/* Each capability ticks. A program can add some to those that it starts with, and then only
 * total_time, which is rounded to hundredths of a second, tells how many there were. */
static double count_capabilities(const struct json *report, double ticked_seconds)
{
    const double rounding = 0.00501;
    const struct json *total_time = json_get(report, "total_time");
    double initial = json_small_if_any(report, "initial_capabilities") ?: 1;
    double total_seconds = json_as_real(total_time);
    if (!total_time || fabs(ticked_seconds / initial - total_seconds) <= rounding)
        return initial;
    return fmax(1, round(ticked_seconds / fmax(total_seconds, rounding)));
}

static bool read_report(struct import *import, const struct json *report, void *context)
{
    (void)context;
    AUTO(ghc_json) json = {0};
    struct ghc_totals *totals = &json.report.totals;
    const struct json *root;
    double microseconds;
    if (!json_count(import, report, "total_ticks", &totals->ticks) ||
        !json_count(import, report, "total_alloc", &totals->bytes) ||
        !json_number(import, report, "tick_interval", &microseconds) ||
        !json_each(import, report, "cost_centres", read_cost_centre, &json) ||
        !json_member(import, report, "profile", JSON_OBJECT, &root))
        return false;
    double capabilities = count_capabilities(report, (double)totals->ticks * microseconds / 1e6);
    totals->tick_nanoseconds = microseconds * 1e3 / capabilities;
    ghc_begin(import, &json.report, true);
    if (!json_walk(import, root, read_node, &json))
        return false;
    tree_derive_costs(import->profile);
    record_limit_inclusive(import);
    return true;
}

bool ghc_read_json(struct import *import, struct text whole)
{
    return json_read_reports(import, whole,
                             &(struct json_format){GHC_JSON_MARKER, mend, read_report});
}

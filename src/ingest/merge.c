#include "ingest/merge.h"

#include "base/output.h"
#include "base/sort.h"
#include "export/exporter.h"
#include "ingest/read_inputs.h"
#include "ingest/warnings.h"
#include "profile/pgo.h"

#include <inttypes.h>

struct listing {
    const struct profile *profile;
    int64_t *counts; /* by shape */
};

static const char *name_of(const struct listing *listing, uint32_t shape)
{
    return profile_symbol(listing->profile, listing->profile->shapes.items[shape].function).data;
}

static int compare_descending(const void *context, uint32_t a, uint32_t b)
{
    const struct listing *listing = context;
    return COMPARE(listing->counts[b], listing->counts[a])
               ?: strcmp(name_of(listing, b), name_of(listing, a));
}

static void list_functions(struct context *context, struct profile *profile,
                           enum merge_listing order_by)
{
    AUTO_FREE int64_t *counts = allocate(profile->shapes.count, sizeof *counts);
    for (size_t i = 0; order_by == LIST_BY_ENTRIES && i < profile->shapes.count; i++)
        counts[i] = profile->shapes.items[i].entries;
    FOR_EACH (edge, &profile->edges)
        if (order_by == LIST_BY_BRANCHES && edge->key.kind == EDGE_BRANCH)
            profile_count(profile, 0,
                          &counts[table_id(&profile->shapes,
                                           table_find(&profile->shapes, edge->key.from_fid))],
                          edge->count);

    const struct listing listing = {profile, counts};
    AUTO_FREE uint32_t *order = sort_positions(
        (struct ordering){profile->shapes.count, &listing, .compare = compare_descending});
    note(context, "Functions sorted by %s count:",
         order_by == LIST_BY_ENTRIES ? "execution" : "total branch");
    for (size_t i = 0; i < profile->shapes.count; i++)
        note(context, "%s : %" PRId64, name_of(&listing, order[i]), counts[order[i]]);
}

struct inputs {
    struct files files;
    VECTOR(int64_t) weights; /* by file */
    const char *first;       /* as the user named it */
};

static void inputs_free(struct inputs *inputs)
{
    files_free(&inputs->files);
    free(inputs->weights.items);
}

static bool add_input(struct inputs *inputs, struct text path, int64_t weight, struct error *error)
{
    struct files *files = &inputs->files;
    if (path.size && !files_add(files, arena_copy(&files->arena, path.data, path.size), error))
        return false;
    while (inputs->weights.count < files->paths.count)
        vector_push(&inputs->weights, weight);
    return true;
}

/* Those with a weight come last. */
static bool collect_inputs(const struct merge_request *request, struct inputs *inputs,
                           struct error *error)
{
    FOR_EACH (operand, &request->inputs->list) {
        inputs->first = inputs->first ?: *operand;
        for (struct text rest = text_of(*operand); rest.size;)
            if (!add_input(inputs, text_take_until(&rest, ","), 1, error))
                return false;
    }
    FOR_EACH (operand, &request->weighted->list) {
        struct text path = text_of(*operand);
        int64_t weight;
        inputs->first = inputs->first ?: *operand;
        if (!text_to_count(text_take_until(&path, ","), &weight) || !weight || !path.size)
            return fail(
                error,
                "--weighted-input takes WEIGHT,FILE with a whole weight of 1 or more, not '%.200s'",
                *operand);
        if (!add_input(inputs, path, weight, error))
            return false;
    }
    if (!inputs->first)
        return fail(
            error,
            "Not enough positional command line arguments specified: name at least one input");
    return inputs->files.paths.count || fail_for(error, inputs->first, "no inputs");
}

static bool write_result(const struct profile *profile, const struct merge_request *request,
                         struct error *error)
{
    const char *path = request->output;
    bool is_binary = pgo_is_profile(&profile->header) && !request->as_text && path &&
                     text_ends(text_of(path), ".profdata");
    const struct exporter *exporter =
        is_binary ? &profdata_exporter : exporter_named(profile->header.format);
    AUTO(output) output = {0};
    return output_open(&output, path, error) &&
           export_profile(exporter, profile, 0, output.stream, error) &&
           output_commit(&output, error);
}

static bool finish_bolt(struct context *context, const struct merge_request *request,
                        const struct inputs *inputs, struct profile *profile)
{
    const struct files *files = &inputs->files;
    struct error *error = &context->error;
    bool is_yaml = profile->header.traits.places == PLACES_ARE_BLOCKS;
    if (!is_yaml)
        note(context, "Using legacy profile format.");
    for (size_t i = 0; is_yaml && i < files->paths.count; i++)
        note(context, "Merging data from %s...", files->paths.items[i]);
    note_left_out(context, files, "WARNING: ");
    note_warnings(context, profile, 0, "WARNING: ");
    if (!is_yaml && profile_is_empty(profile))
        return fail_for(error, inputs->first,
                        "no records, and llvm-bolt rejects a profile without any");
    if (!(is_yaml && request->quiet) && !write_result(profile, request, error))
        return false;

    if (!is_yaml)
        note(context, "Profile from %zu files merged.", files->paths.count);
    else
        note(context, "Data for %zu unique objects successfully merged.", profile->shapes.count);
    if (is_yaml && request->listing != LIST_NONE)
        list_functions(context, profile, (enum merge_listing)request->listing);
    return true;
}

bool merge(struct context *context, const struct merge_request *request)
{
    struct error *error = &context->error;
    AUTO(inputs) inputs = {.files = {.takes_hidden = request->takes_hidden, .takes_repeats = true}};
    AUTO(reading) reading = {0};
    /* The output may be one of the profiles: that is how merge-fdata keeps a running sum. */
    if (!context_check_output(context, request->output) || !collect_inputs(request, &inputs, error))
        return false;
    const struct read_options how = {.for_merge = true,
                                     .weights = inputs.weights.items,
                                     .records_only = true,
                                     .policy = conflict_policy_for_output(request->policy)};
    if (!read_inputs(&inputs.files, &how, &reading, error))
        return false;
    if (!pgo_is_profile(&reading.profile->header))
        return finish_bolt(context, request, &inputs, reading.profile);
    note_left_out(context, &inputs.files, "warning: ");
    note_warnings(context, reading.profile, 0, "warning: ");
    return write_result(reading.profile, request, error);
}

/* V8's .cpuprofile and .heapprofile, as Node, Deno and Chrome's DevTools write them. */
#include "importers/common/stacks.h"
#include "importers/v8/recording.h"

struct v8_file {
    struct import *import;
    struct v8_recording recording;
    int64_t allocations; /* the samples of a heap profile */
    int64_t timestamp;   /* the last one read */
};

static void v8_file_free(struct v8_file *self)
{
    v8_recording_free(&self->recording);
}

static bool on_node(const struct json *node, void *context)
{
    struct v8_file *self = context;
    return v8_add_node(self->import, node, &self->recording);
}

static bool on_sample(const struct json *sample, void *context)
{
    struct v8_file *self = context;
    if (!json_is(sample, JSON_OBJECT))
        return v8_add_sample(self->import, sample, &self->recording);
    self->allocations++;
    return true;
}

static bool on_delta(const struct json *delta, void *context)
{
    struct v8_file *self = context;
    return v8_add_delta(self->import, delta, &self->recording);
}

/* The older form has these in place of deltas. */
static bool on_timestamp(const struct json *timestamp, void *context)
{
    struct v8_file *self = context;
    int64_t previous = self->timestamp, delta = 0;
    if (!json_microseconds(self->import, timestamp, "a timestamp", &self->timestamp) ||
        !json_add_time(self->import, &delta, self->timestamp) ||
        !json_add_time(self->import, &delta, -previous))
        return false;
    vector_push(&self->recording.times, delta);
    return true;
}

static bool add_cost(struct v8_file *self, uint32_t node, uint32_t metric, int64_t cost,
                     int64_t samples)
{
    uint32_t frame;
    if (!v8_frame(self->import, &self->recording, node, (struct v8_base){0}, &frame))
        return false;
    stack_add_cost(self->import->profile, frame, metric, cost, samples);
    return true;
}

static bool record_heap(struct v8_file *self)
{
    struct profile *profile = self->import->profile;
    uint32_t alloc = profile_metric(profile, "alloc", "bytes", KIND_SAMPLED);
    record_begin(self->import, "alloc");
    profile_add_total(profile, alloc, 0, self->allocations ?: UNKNOWN);
    FOR_EACH (node, &self->recording.nodes)
        if (node->bytes &&
            !add_cost(self, table_id(&self->recording.nodes, node), alloc, node->bytes, UNKNOWN))
            return false;
    return true;
}

/* Replaces the nodes' hits, which V8 does not count for every sample. */
static bool time_by_samples(struct v8_file *self, int64_t *times)
{
    struct v8_recording *recording = &self->recording;
    if (!v8_settle(self->import, recording))
        return false;
    FOR_EACH (node, &recording->nodes)
        node->hits = 0;
    for (size_t i = 0; i < recording->samples.count; i++) {
        uint32_t node = recording->samples.items[i];
        recording->nodes.items[node].hits++;
        times[node] += recording->times.items[i + 1] - recording->times.items[i];
    }
    return true;
}

/* Without the times of samples, all hits last equally long. */
static bool time_by_hits(struct v8_file *self, double nanoseconds, int64_t *times)
{
    struct v8_recording *recording = &self->recording;
    double hits = 0;
    FOR_EACH (node, &recording->nodes)
        hits += (double)node->hits;
    if (hits == 0 && recording->samples.count)
        return import_fail(self->import, "damaged profile: the samples have no \"timeDeltas\"");
    for (size_t i = 0; hits > 0 && i < recording->nodes.count; i++)
        times[i] =
            round_figure(self->import, nanoseconds * (double)recording->nodes.items[i].hits / hits);
    return v8_check_nodes(self->import, recording);
}

/* The older form, which has a head, gives its start and end in seconds. */
static bool work_out_times(struct v8_file *self, const struct json *root, int64_t *times)
{
    struct import *import = self->import;
    int64_t start, end;
    if (!json_microseconds(import, json_get(root, "startTime"), "\"startTime\"", &start) ||
        !json_microseconds(import, json_get(root, "endTime"), "\"endTime\"", &end))
        return false;
    bool is_older = json_get(root, "head");
    if (!is_older) {
        self->recording.start = start;
        self->recording.end = end;
    }
    /* Timestamps may go on to the end of the last sample. */
    if (json_get(root, "timestamps") &&
        self->recording.times.count == self->recording.samples.count + 1)
        self->recording.times.count--;
    if (self->recording.times.count)
        return time_by_samples(self, times);
    double length =
        json_as_real(json_get(root, "endTime")) - json_as_real(json_get(root, "startTime"));
    return time_by_hits(self, length * (is_older ? 1e9 : 1e3), times);
}

static bool record_cpu(struct v8_file *self, const struct json *root)
{
    struct profile *profile = self->import->profile;
    uint32_t time = profile_metric(profile, "time", "nanoseconds", KIND_SAMPLED);
    uint32_t count = profile_metric(profile, "samples", "count", KIND_SAMPLED);
    record_begin(self->import, "time");
    profile->header.clock = "wall";
    AUTO_FREE int64_t *times = allocate(self->recording.nodes.count, sizeof *times);
    if (!work_out_times(self, root, times))
        return false;
    for (uint32_t node = 0; node < self->recording.nodes.count; node++) {
        int64_t hits = self->recording.nodes.items[node].hits;
        if (hits && !(add_cost(self, node, time, times[node], hits) &&
                      add_cost(self, node, count, hits, hits)))
            return false;
    }
    return true;
}

/* The inspector's protocol wraps a profile in {"profile": ...}, where the streams miss it. */
static bool unwrap(const struct json **root, const struct json_stream *streams)
{
    const struct json *wrapped = json_get(json_get(*root, "result") ?: *root, "profile");
    if (!json_get(wrapped, "nodes") && !json_get(wrapped, "head"))
        return true;
    *root = wrapped;
    for (const struct json_stream *stream = streams; stream->key; stream++) {
        const struct json *array = json_get(wrapped, stream->key);
        if (json_is(array, JSON_ARRAY))
            JSON_FOR_EACH (element, array)
                if (!stream->visit(element, stream->context))
                    return false;
    }
    return true;
}

static bool read_v8(struct import *import)
{
    AUTO(v8_file) self = {import};
    AUTO(json_document) document = {0};
    const struct json_stream streams[] = {{"nodes", 1, on_node, &self},
                                          {"samples", 1, on_sample, &self},
                                          {"timeDeltas", 1, on_delta, &self},
                                          {"timestamps", 1, on_timestamp, &self},
                                          {0}};
    if (!json_file_read(import, streams, &document))
        return false;
    const struct json *root = document.values.items;
    if (!unwrap(&root, streams))
        return false;
    const struct json *head = json_get(root, "head"), *nodes;
    if (!(head ? v8_add_tree(import, head, &self.recording)
               : json_member(import, root, "nodes", JSON_ARRAY, &nodes)) ||
        !(json_get(head, "selfSize") ? record_heap(&self) : record_cpu(&self, root)))
        return false;
    stacks_finish(import, true);
    return true;
}

static bool sniff(struct text head)
{
    head = json_file_after_output(head);
    return json_file_has_key(head, "\"nodes\"")
               ? json_file_has_key(head, "\"callFrame\"") ||
                     json_file_has_key(head, "\"timeDeltas\"")
               : json_file_has_key(head, "\"head\"") && json_file_has_key(head, "\"functionName\"");
}

const struct importer v8_importer = {
    .name = "v8",
    .holds = "JavaScript stacks, with time or memory",
    .recorded_by = "node --cpu-prof app.js",
    .traits = {.has_stacks = true},
    .sniff = sniff,
    .read = read_v8,
};

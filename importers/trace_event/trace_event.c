/* Chrome's trace events, which Node, clang -ftime-trace and many others also write. */
#include "importers/common/scripts.h"
#include "importers/common/stacks.h"
#include "importers/trace_event/stack_frames.h"
#include "importers/trace_event/timeline.h"

#include <inttypes.h>
#include <sys/param.h>

/* A number, or a name. */
struct id {
    int64_t number;
    uint64_t string;
};

struct id_pair {
    struct id process, own;
};

struct thread {
    struct id_pair key;
    struct timeline timeline;
    struct v8_recording sampled; /* from the file's own list of samples */
    int64_t last_sample;
};

/* One run of V8's profiler. Its chunks may be written by another thread than the one it samples. */
struct session {
    struct id_pair key;
    uint32_t thread; /* a position plus 1, or 0 until its start is read */
    struct v8_recording recording;
};

struct trace {
    struct import *import;
    TABLE(struct thread) threads;
    TABLE(struct session) sessions;
    int64_t events, slices;
    int64_t stackless, unstarted; /* samples */
    int64_t end;                  /* the latest time of any slice */
};

static void trace_free(struct trace *self)
{
    FOR_EACH (thread, &self->threads) {
        timeline_free(&thread->timeline);
        v8_recording_free(&thread->sampled);
    }
    FOR_EACH (session, &self->sessions)
        v8_recording_free(&session->recording);
    table_free(&self->threads);
    table_free(&self->sessions);
}

static bool read_id(struct import *import, const struct json *value, struct id *id)
{
    uint32_t string = 0;
    int64_t number = json_is(value, JSON_INTEGER) ? value->integer : 0;
    struct text text = json_as_text(value);
    if (text.size && !text_to_count(text, &number) && !import_name(import, text, &string))
        return false;
    *id = (struct id){string ? 0 : number, string};
    return true;
}

static bool read_ids(struct import *import, const struct json *event, const char *key,
                     struct id_pair *ids)
{
    return read_id(import, json_get(event, "pid"), &ids->process) &&
           read_id(import, json_get(event, key), &ids->own);
}

/* NULL on failure. */
static struct thread *thread_of(struct trace *self, const struct json *event)
{
    struct thread thread = {0};
    return read_ids(self->import, event, "tid", &thread.key) ? table_intern(&self->threads, thread)
                                                             : NULL;
}

/* Clang sums up each kind of event in one more, on a thread that never ran. */
static bool is_summary(const struct json *event, struct text name)
{
    return text_starts(name, "Total ") && json_get(json_get(event, "args"), "avg ms");
}

/* dotnet-trace names both ends of each event, so both are left out. */
static bool is_no_function(const struct json *event, struct text name)
{
    return text_is(json_text_if_any(event, "cat"), "sampleEvent") &&
           (script_is_own_time(name) || script_is_heading(name));
}

/* Chrome gives a complete event that was still running no duration, or -1. */
static bool read_duration(struct import *import, const struct json *event, struct slice *slice)
{
    const struct json *value = json_get(event, "dur");
    int64_t duration = 0;
    if (!value || json_as_real(value) == -1) {
        slice->phase = PHASE_UNENDED;
        return true;
    }
    return json_microseconds(import, value, "\"dur\"", &duration) &&
           (duration >= 0 || import_fail(import, "damaged profile: \"dur\" is negative")) &&
           json_add_time(import, &slice->end, duration);
}

static bool read_slice(struct trace *self, const struct json *event, enum phase phase)
{
    struct import *import = self->import;
    struct text name = json_text_if_any(event, "name");
    struct slice slice = {.phase = phase};
    if (is_summary(event, name) || is_no_function(event, name))
        return true;
    struct thread *thread = thread_of(self, event);
    if (!thread || !json_microseconds(import, json_get(event, "ts"), "\"ts\"", &slice.start) ||
        !import_name(import, name.size || phase == PHASE_END ? name : text_of("[unnamed]"),
                     &slice.name))
        return false;
    slice.end = slice.start;
    if (phase == PHASE_COMPLETE && !read_duration(import, event, &slice))
        return false;
    self->end = self->slices++ ? MAX(self->end, slice.end) : slice.end;
    vector_push(&thread->timeline.slices, slice);
    return true;
}

static bool read_thread_name(struct trace *self, const struct json *event)
{
    struct thread *thread = thread_of(self, event);
    return thread && import_name(self->import, json_text_if_any(json_get(event, "args"), "name"),
                                 &thread->timeline.thread);
}

static bool start_session(struct trace *self, struct session *session, const struct json *event,
                          const struct json *start)
{
    struct thread *thread = thread_of(self, event);
    if (!thread)
        return false;
    session->thread = table_id(&self->threads, thread) + 1;
    return json_microseconds(self->import, start, "\"startTime\"", &session->recording.start);
}

/* A "Profile" starts a session, and each "ProfileChunk" adds to it. */
static bool read_session_part(struct trace *self, const struct json *event, bool is_start)
{
    const struct json *data = json_get(json_get(event, "args"), "data");
    struct id_pair key;
    int64_t time = 0;
    if (!read_ids(self->import, event, "id", &key) ||
        !json_microseconds(self->import, json_get(event, "ts"), "\"ts\"", &time))
        return false;
    struct session *session = table_intern(&self->sessions, (struct session){key});
    return (!is_start || start_session(self, session, event,
                                       json_get(data, "startTime") ?: json_get(event, "ts"))) &&
           v8_add_chunk(self->import, json_get(data, "cpuProfile"), json_get(data, "timeDeltas"),
                        time, &session->recording);
}

/* DevTools puts a whole .cpuprofile into a "CpuProfile". */
static bool read_whole_session(struct trace *self, const struct json *event)
{
    const struct json *whole = json_get(json_get(json_get(event, "args"), "data"), "cpuProfile");
    if (!whole)
        return true;
    struct id_pair unique = {.own = {self->events, UINT64_MAX}};
    struct session *session = table_intern(&self->sessions, (struct session){unique});
    return start_session(self, session, event, json_get(whole, "startTime")) &&
           v8_add_chunk(self->import, whole, json_get(whole, "timeDeltas"), 0, &session->recording);
}

static bool read_event(struct trace *self, const struct json *event)
{
    if (!json_is(event, JSON_OBJECT))
        return import_fail(self->import, "damaged profile: an event is no object");
    struct text phase = json_text_if_any(event, "ph");
    if (text_is(phase, "X"))
        return read_slice(self, event, PHASE_COMPLETE);
    if (text_is(phase, "B"))
        return read_slice(self, event, PHASE_BEGIN);
    if (text_is(phase, "E"))
        return read_slice(self, event, PHASE_END);
    struct text name = json_text_if_any(event, "name");
    if (text_is(phase, "M") && text_is(name, "thread_name"))
        return read_thread_name(self, event);
    if (text_is(phase, "P") && (text_is(name, "Profile") || text_is(name, "ProfileChunk")))
        return read_session_part(self, event, text_is(name, "Profile"));
    if (text_is(name, "CpuProfile"))
        return read_whole_session(self, event);
    /* Some writers end the list with {}. */
    return phase.size || !event->size ||
           import_fail(self->import, "damaged profile: an event has no \"ph\"");
}

/* A trace is often one line, so a message also counts the events. */
static bool on_event(const struct json *event, void *context)
{
    struct trace *self = context;
    self->events++;
    return read_event(self, event) ||
           fail_more(self->import->error, " (in event %" PRId64 ")", self->events);
}

static bool on_sample(const struct json *sample, void *context)
{
    struct trace *self = context;
    if (!json_get(sample, "sf")) {
        self->stackless++;
        return true;
    }
    struct thread *thread = thread_of(self, sample);
    int64_t time = 0;
    if (!thread ||
        !json_microseconds(self->import, json_get(sample, "ts"), "a sample's \"ts\"", &time) ||
        !stack_frames_add_sample(self->import, sample, &thread->sampled))
        return false;
    int64_t previous = thread->last_sample;
    thread->last_sample = time;
    vector_push(&thread->sampled.times, time);
    return json_add_time(self->import, vector_last(&thread->sampled.times), -previous);
}

static bool describe_samples(struct trace *self, const struct json *root)
{
    AUTO(stack_frames) frames = {0};
    if (!stack_frames_index(self->import, json_get(root, "stackFrames"), &frames))
        return false;
    FOR_EACH (thread, &self->threads)
        if (!stack_frames_describe(self->import, &frames, &thread->sampled))
            return false;
    return true;
}

/* The format lets a bare list of events stop after any of them, for writers that cannot close it.
 */
static bool stops_between_events(struct import *import, const struct json_document *document)
{
    if (!document->is_malformed || document->values.count != 1 ||
        !json_is(document->values.items, JSON_ARRAY) || !json_file_ends(import))
        return false;
    profile_warn(import->profile, import->error->line,
                 "the list of events is not closed, so the trace may be cut short");
    return true;
}

static bool read_events(struct trace *self)
{
    AUTO(json_document) document = {0};
    const struct json_stream streams[] = {{"traceEvents", 1, on_event, self},
                                          {"", 0, on_event, self},
                                          {"samples", 1, on_sample, self},
                                          {0}};
    const struct json *events;
    if (!json_file_read(self->import, streams, &document))
        return stops_between_events(self->import, &document);
    return json_is(document.values.items, JSON_ARRAY) ||
           (json_member(self->import, document.values.items, "traceEvents", JSON_ARRAY, &events) &&
            describe_samples(self, document.values.items));
}

static bool settle_recording(struct trace *self, struct thread *thread,
                             struct v8_recording *recording, int64_t *samples)
{
    *samples += (int64_t)recording->samples.count;
    vector_push(&thread->timeline.recordings, recording);
    return v8_settle(self->import, recording);
}

static bool settle_sessions(struct trace *self, int64_t *samples)
{
    FOR_EACH (session, &self->sessions) {
        if (!session->recording.samples.count)
            continue;
        if (!session->thread)
            self->unstarted += (int64_t)session->recording.samples.count;
        else if (!settle_recording(self, &self->threads.items[session->thread - 1],
                                   &session->recording, samples))
            return false;
    }
    FOR_EACH (thread, &self->threads)
        if (thread->sampled.samples.count &&
            !settle_recording(self, thread, &thread->sampled, samples))
            return false;
    return true;
}

/* A thread without a name goes by its id. */
static uint32_t name_of(struct profile *profile, const struct thread *thread)
{
    AUTO(buffer) number = {0};
    buffer_printf(&number, "%" PRId64, thread->key.own.number);
    return thread->timeline.thread ?: (uint32_t)thread->key.own.string
           ?: profile_intern(profile, buffer_text(&number));
}

static void warn_of(struct profile *profile, int64_t count, const char *events)
{
    if (count)
        profile_warn(profile, 0, "%s: %" PRId64, events, count);
}

static bool read_trace(struct import *import)
{
    struct profile *profile = import->profile;
    AUTO(trace) self = {import};
    struct misfits misfits = {0};
    int64_t samples = 0;
    if (!read_events(&self) || !settle_sessions(&self, &samples))
        return false;
    record_begin(import, "time");
    profile->header.clock = "wall";
    profile_metric(profile, "time", "nanoseconds", samples ? KIND_SAMPLED : KIND_TIMED);
    profile_add_total(profile, TRACE_TIME, 0, samples ?: UNKNOWN);
    if (self.slices)
        profile_metric(profile, "calls", "count", KIND_EXACT);
    FOR_EACH (thread, &self.threads) {
        thread->timeline.thread = name_of(profile, thread);
        if (!timeline_record(import, &thread->timeline, self.end, &misfits))
            return false;
    }
    warn_of(profile, misfits.unended, "events that never end, and count until the trace does");
    warn_of(profile, misfits.unbegun, "events that end without a beginning, and are left out");
    warn_of(profile, misfits.overlapping,
            "events that are cut short, as they overlap and do not nest");
    warn_of(profile, self.stackless, "samples that name no stack frame, and are left out");
    warn_of(profile, self.unstarted,
            "samples whose \"Profile\" began before the trace, and are left out");
    stacks_finish(import, true);
    return true;
}

static bool sniff(struct text head)
{
    head = json_file_after_output(head);
    return json_file_has_key(head, text_starts(head, "[") ? "\"ph\"" : "\"traceEvents\"");
}

const struct importer trace_event_importer = {
    .name = "trace-event",
    .holds = "Timed events, and JavaScript stacks",
    .recorded_by = "clang -ftime-trace -c app.c",
    .traits = {.has_stacks = true, .has_calls = true},
    .sniff = sniff,
    .read = read_trace,
};

/*
 * heaptrack's log of every allocation and free, which is replayed in one pass. Memory follows the
 * distinct stacks, and the distinct sizes that each asks for.
 *
 * The costs at the peak are not copied whenever the heap reaches a new height. Heights are counted,
 * and a stack notes what it held at the last one just before that changes.
 */
#include "importers/heap/heap.h"

#include <inttypes.h>

enum { FIRST_FORMAT = 1, FORMAT_WITH_LENGTHS = 3, LAST_FORMAT = 3 };

/* The functions at one address, the innermost first. */
struct instruction {
    size_t first, end; /* in `entries` */
};

struct trace {
    uint32_t frame, depth;
    uint64_t height;             /* the one that its peak was noted for */
    int64_t costs[HEAP_METRICS]; /* what is leaked is what it holds so far */
};

/* Blocks of one size from one stack. */
struct kind {
    int64_t size, live;
    size_t trace;
};

/* Strings, instructions and traces are numbered from 1, and position 0 stands for none. */
struct heaptrack {
    struct import *import;
    uint64_t format;
    VECTOR(uint32_t) strings;
    VECTOR(struct stack_entry) entries;
    VECTOR(struct instruction) instructions;
    VECTOR(struct trace) traces;
    VECTOR(struct kind) kinds;
    int64_t allocated, held, peak;
    uint64_t heights;
    bool is_in_command, has_ended;
};

static void heaptrack_free(struct heaptrack *self)
{
    free(self->strings.items);
    free(self->entries.items);
    free(self->instructions.items);
    free(self->traces.items);
    free(self->kinds.items);
}

static inline bool take_hex(struct text *rest, uint64_t *number)
{
    *number = 0;
    if (!rest->size || rest->data[0] != ' ')
        return false;
    *rest = text_after(*rest, 1);
    return text_take_digits(rest, 16, number) && (!rest->size || is_blank(rest->data[0]));
}

static inline bool take_number(struct heaptrack *self, struct text *rest, uint64_t *number)
{
    return take_hex(rest, number) ||
           import_fail(self->import, "damaged profile: a hexadecimal number is missing or invalid");
}

static inline bool take_index(struct heaptrack *self, struct text *rest, const char *what,
                              size_t count, uint64_t *index)
{
    if (!take_number(self, rest, index))
        return false;
    if (*index >= count)
        import_fail(self->import, "damaged profile: no line before this defines %s %" PRIx64, what,
                    *index);
    return *index < count;
}

static bool take_string(struct heaptrack *self, struct text *rest, struct text *string)
{
    uint64_t index;
    if (!take_index(self, rest, "string", self->strings.count, &index))
        return false;
    *string = self->import->profile->strings.items[self->strings.items[index]].text;
    return true;
}

static inline bool check_done(struct heaptrack *self, struct text rest)
{
    return !rest.size || !text_trim(rest).size ||
           import_fail(self->import, "damaged profile: \"%.*s\" follows the end of a record",
                       TEXT_BRIEF(rest));
}

/* s LENGTH TEXT */
static bool read_string(struct heaptrack *self, struct text rest)
{
    uint64_t length = 0;
    bool has_length = self->format >= FORMAT_WITH_LENGTHS;
    if (has_length && !take_number(self, &rest, &length))
        return false;
    text_skip(&rest, " ");
    if (!has_length)
        length = text_trim_end(rest).size;
    if (length > rest.size)
        return import_fail(self->import, "damaged profile: a string is shorter than its length");
    return check_done(self, text_after(rest, length)) &&
           import_name(self->import, (struct text){rest.data, length},
                       vector_extend(&self->strings));
}

/* i ADDRESS MODULE [FUNCTION [FILE LINE]]..., where each function is inlined into the next. */
static bool read_instruction(struct heaptrack *self, struct text rest)
{
    uint64_t address;
    struct text object;
    size_t first = self->entries.count;
    rest = text_trim_end(rest);
    if (!take_number(self, &rest, &address) || !take_string(self, &rest, &object))
        return false;
    do {
        struct heap_place place = {text_of(""), object, text_of("")};
        struct stack_entry entry;
        if ((rest.size && !take_string(self, &rest, &place.name)) ||
            (rest.size &&
             !(take_string(self, &rest, &place.file) && take_number(self, &rest, &place.line))) ||
            !heap_entry(self->import, place, &entry))
            return false;
        entry.inlined = rest.size > 0;
        if (entry.function)
            vector_push(&self->entries, entry);
    } while (rest.size);
    vector_push(&self->instructions, (struct instruction){first, self->entries.count});
    return true;
}

/* t INSTRUCTION CALLER */
static bool read_trace(struct heaptrack *self, struct text rest)
{
    uint64_t index, caller;
    if (!take_index(self, &rest, "instruction", self->instructions.count, &index) ||
        !take_index(self, &rest, "stack", self->traces.count, &caller))
        return false;
    struct instruction instruction = self->instructions.items[index];
    struct trace trace = {self->traces.items[caller].frame, self->traces.items[caller].depth};
    for (size_t i = instruction.end; i-- > instruction.first;) {
        struct stack_entry entry = self->entries.items[i];
        if (!stack_check_depth(self->import, trace.depth++))
            return false;
        trace.frame =
            profile_frame(self->import->profile,
                          (struct frame_key){trace.frame, entry.function, .inlined = entry.inlined,
                                             .span = entry.span});
    }
    vector_push(&self->traces, trace);
    return check_done(self, rest);
}

/* a SIZE STACK */
static bool read_kind(struct heaptrack *self, struct text rest)
{
    uint64_t size, trace;
    if (!take_number(self, &rest, &size) ||
        !take_index(self, &rest, "stack", self->traces.count, &trace))
        return false;
    if (size > INT64_MAX)
        return import_fail(self->import, "a block's size is past the limit of 2^63-1");
    vector_push(&self->kinds, (struct kind){(int64_t)size, 0, trace});
    return check_done(self, rest);
}

static inline void note_peak(const struct heaptrack *self, struct trace *trace)
{
    if (trace->height != self->heights)
        trace->costs[HEAP_PEAK] = trace->costs[HEAP_LEAKED];
    trace->height = self->heights;
}

/* + KIND, or - KIND. No figure is above `allocated`, so only that one can overflow. */
static inline bool read_event(struct heaptrack *self, struct text rest, bool is_free)
{
    uint64_t index;
    if (!take_index(self, &rest, "allocation", self->kinds.count, &index))
        return false;
    struct kind *kind = &self->kinds.items[index];
    struct trace *trace = &self->traces.items[kind->trace];
    if (is_free && !kind->live)
        return import_fail(self->import, "damaged profile: this frees a block that is not held");
    if (!is_free) {
        if (!figure_add(&self->allocated, kind->size))
            return import_fail(self->import, "the bytes allocated pass the limit of 2^63-1");
        trace->costs[HEAP_ALLOC] += kind->size;
        trace->costs[HEAP_ALLOCATIONS]++;
    }
    int64_t blocks = is_free ? -1 : 1;
    note_peak(self, trace);
    kind->live += blocks;
    trace->costs[HEAP_LEAKED] += blocks * kind->size;
    self->held += blocks * kind->size;
    if (self->held > self->peak) {
        self->peak = self->held;
        self->heights++;
    }
    return check_done(self, rest);
}

/* The last two count the strings and the instructions, in decimal. */
static bool read_comment(struct heaptrack *self, struct text rest)
{
    int64_t stated;
    self->has_ended = text_skip(&rest, " ips: ");
    if (!self->has_ended && !text_skip(&rest, " strings: "))
        return true;
    size_t count = (self->has_ended ? self->instructions.count : self->strings.count) - 1;
    return (text_to_count(text_trim(rest), &stated) && (uint64_t)stated == count) ||
           import_fail(self->import, "damaged profile: this count should be %zu", count);
}

static bool read_record(struct heaptrack *self, struct text line)
{
    struct text rest = text_after(line, 1);
    switch (line.data[0]) {
    case '+':
    case '-':
        return read_event(self, rest, line.data[0] == '-');
    case 'a':
        return read_kind(self, rest);
    case 't':
        return read_trace(self, rest);
    case 'i':
        return read_instruction(self, rest);
    case 's':
        return read_string(self, rest);
    case '#':
        return read_comment(self, rest);
    case 'X':
        self->is_in_command = true;
        return true;
    case 'A': /* the process was attached to */
    case 'I': /* the machine's memory */
    case 'R': /* the resident size */
    case 'S': /* a suppression */
    case 'c': /* the clock */
        return true;
    case 'x':
    case 'm':
        return import_fail(self->import,
                           "this is heaptrack's raw data, which has no symbols: record without "
                           "--raw, or run the heaptrack_interpret command that heaptrack printed");
    default:
        return import_fail(self->import, "damaged profile: \"%.*s\" is no record of heaptrack's",
                           TEXT_BRIEF(line));
    }
}

static bool read_records(struct heaptrack *self)
{
    struct input *input = self->import->input;
    for (struct text line; input_line(input, &line);) {
        /* The command's arguments may hold newlines. */
        if (self->is_in_command && !text_starts(line, "I ") && !text_starts(line, "s "))
            continue;
        self->is_in_command = false;
        if (!line.size || (is_blank(line.data[0]) && !text_trim(line).size))
            continue;
        if (self->has_ended)
            return import_fail(self->import, "damaged profile: more follows its last line, # ips:");
        if (input->unterminated && !text_starts(line, "# ips: "))
            break;
        if (!read_record(self, line))
            return false;
    }
    return self->has_ended ||
           import_fail(self->import, "the file is cut short: it lacks its last line, # ips:");
}

/* v VERSION FORMAT */
static bool parse_version(struct text line, uint64_t *format)
{
    uint64_t version;
    return text_skip(&line, "v") && take_hex(&line, &version) && take_hex(&line, format) &&
           !text_trim(line).size;
}

static bool read_version(struct heaptrack *self)
{
    struct text line;
    if (!report_line(self->import, &line) || !parse_version(line, &self->format))
        return import_fail(self->import, "expected heaptrack's first line, such as \"v 10400 3\"");
    return (self->format >= FIRST_FORMAT && self->format <= LAST_FORMAT) ||
           import_fail(self->import,
                       "this is format %" PRIu64 " of heaptrack's file, and profdb reads %d to %d",
                       self->format, FIRST_FORMAT, LAST_FORMAT);
}

static bool read_heaptrack(struct import *import)
{
    AUTO(heaptrack) self = {import};
    AUTO(stack) empty = {0};
    vector_push(&self.strings, 0);
    vector_push(&self.instructions, (struct instruction){0});
    vector_push(&self.traces, (struct trace){0});
    heap_begin(import, HEAP_LEAKED);
    if (!read_version(&self) || !read_records(&self))
        return false;
    FOR_EACH (trace, &self.traces) {
        note_peak(&self, trace);
        if (trace->costs[HEAP_ALLOCATIONS])
            heap_add_costs(import, trace->frame ?: stack_take_frame(import, &empty, 0),
                           trace->costs);
    }
    stacks_finish(import, true);
    return true;
}

static bool sniff(struct text head)
{
    uint64_t format;
    head = text_trim_start(head);
    return text_starts(head, "v ") && parse_version(text_take_until(&head, "\n"), &format);
}

const struct importer heaptrack_importer = {
    .name = "heaptrack",
    .holds = "Stacks, with the heap's peak, allocations and leaks",
    .recorded_by = "heaptrack -o heap ./prog",
    .traits = {.has_stacks = true, .modules_are_binaries = true},
    .sniff = sniff,
    .read = read_heaptrack,
};

/* Callgrind's format: a graph of calls with costs by line, in one or more parts. This
 * file reads its lines into a graph. */
#include "base/bounds.h"
#include "importers/callgrind/graph.h"
#include "importers/common/text_report.h"

#include <inttypes.h>

enum { MOST_POSITIONS = 3, NO_COLUMN = MOST_POSITIONS };

/* What the lines that follow are about. Those of a callee hold for one call. */
enum {
    OBJECT,
    FILE_OF_FUNCTION,
    FILE_OF_LINE,
    FUNCTION,
    CALLEE_OBJECT,
    CALLEE_FILE,
    CALLEE,
    UNUSED, /* a jump's target, or a caller's context: read only for the name that it may define */
    NAME_COUNT
};

static const struct specification {
    const char *key;
    enum name_table table;
    int name;
} specifications[] = {
    {"ob=", OBJECTS, OBJECT},     {"fl=", FILES, FILE_OF_FUNCTION},
    {"fi=", FILES, FILE_OF_LINE}, {"fe=", FILES, FILE_OF_LINE},
    {"fn=", FUNCTIONS, FUNCTION}, {"cob=", OBJECTS, CALLEE_OBJECT},
    {"cfi=", FILES, CALLEE_FILE}, {"cfl=", FILES, CALLEE_FILE},
    {"cfn=", FUNCTIONS, CALLEE},  {"jfi=", FILES, UNUSED},
    {"jfn=", FUNCTIONS, UNUSED},  {"frfn=", FUNCTIONS, UNUSED},
};

struct callgrind {
    struct import *import;
    struct cost_graph graph;
    struct name names[NAME_COUNT];
    VECTOR(struct name) awaited; /* functions that must be named before the file ends */
    uint32_t level, callee;
    bool lacks_totals, in_call;
    bool file_is_unused; /* no costs have followed the last fi= */
    int64_t calls;

    size_t position_count, line_column;
    uint64_t positions[MOST_POSITIONS];
    size_t event_count;
    uint32_t events[LIMIT_METRICS]; /* this part's columns */
    int64_t sums[LIMIT_METRICS];    /* of this part's self costs */
};

static void callgrind_free(struct callgrind *self)
{
    cost_graph_free(&self->graph);
    free(self->awaited.items);
}

static bool is_given(struct name name)
{
    return name.string || name.awaited;
}

static bool find_activation(struct callgrind *self, struct activation_key key, uint32_t *activation)
{
    *activation = table_intern_id(&self->graph.activations, (struct activation){key});
    return (self->event_count && is_given(key.function)) ||
           import_fail(self->import, "damaged profile: costs come before %s",
                       self->event_count ? "their function is named" : "the events: line");
}

static struct event *event_in(const struct callgrind *self, size_t column)
{
    return &self->graph.events.table.items[self->events[column]];
}

static bool take_number(struct text *word, uint64_t *number)
{
    return text_take_digits(word, text_skip(word, "0x") ? 16 : 10, number) && !word->size;
}

static bool take_positions(struct callgrind *self, struct text *line)
{
    for (size_t i = 0; i < self->position_count; i++) {
        struct text word = text_take_word(line);
        bool adds = text_skip(&word, "+"), subtracts = !adds && text_skip(&word, "-");
        uint64_t number, *position = &self->positions[i];
        if (text_is(word, "*"))
            continue;
        if (!take_number(&word, &number))
            return import_fail(self->import, "damaged profile: this line has no whole position");
        *position = adds ? *position + number : subtracts ? *position - number : number;
    }
    return true;
}

/* Costs that are left out are 0. So is a negative one, which spoils its event. */
static bool take_costs(struct callgrind *self, struct text line, int64_t *costs)
{
    for (size_t i = 0; i < self->event_count; i++) {
        struct text word = text_take_word(&line);
        uint64_t number = 0;
        bool is_negative = text_skip(&word, "-");
        if ((is_negative || (word.size && !text_is(word, "."))) &&
            (!take_number(&word, &number) || number > INT64_MAX))
            return import_fail(self->import,
                               "damaged profile: a cost must be a number from 0 to 2^63-1");
        if (is_negative && number && !event_in(self, i)->negative_line)
            event_in(self, i)->negative_line = self->import->input->line;
        costs[i] = is_negative ? 0 : (int64_t)number;
    }
    return !line.size ||
           import_fail(self->import,
                       "damaged profile: this line has more costs than there are events");
}

static uint32_t current_line(const struct callgrind *self)
{
    return self->line_column != NO_COLUMN && self->positions[self->line_column] <= INT32_MAX
               ? (uint32_t)self->positions[self->line_column]
               : 0;
}

static void add_call(struct callgrind *self, uint32_t caller, const int64_t *costs)
{
    struct cost_graph *graph = &self->graph;
    struct call_site *site =
        table_intern(&graph->sites, (struct call_site){{caller, self->callee, current_line(self)}});
    profile_count(self->import->profile, 0, &site->count, self->calls);
    for (size_t i = 0; i < self->event_count; i++) {
        struct call_cost call = {{table_id(&graph->sites, site), self->events[i]}};
        profile_count(self->import->profile, 0, &table_intern(&graph->call_costs, call)->cost,
                      costs[i]);
    }
}

static void add_self(struct callgrind *self, uint32_t activation, const int64_t *costs)
{
    struct own_cost_key place = {activation, 0, self->names[FILE_OF_LINE], current_line(self),
                                 self->line_column == NO_COLUMN ? self->positions[0] : 0};
    for (size_t i = 0; i < self->event_count; i++) {
        /* Most costs are 0, and one record of those is enough for a function. */
        struct own_cost own = {costs[i] ? place : (struct own_cost_key){activation}};
        own.key.event = self->events[i];
        profile_count(self->import->profile, 0, &table_intern(&self->graph.own_costs, own)->cost,
                      costs[i]);
        profile_count(self->import->profile, 0, &self->sums[i], costs[i]);
    }
}

static bool read_costs(struct callgrind *self, struct text line)
{
    int64_t costs[LIMIT_METRICS];
    struct activation_key key = {self->names[OBJECT], self->names[FILE_OF_FUNCTION],
                                 self->names[FUNCTION], self->level};
    uint32_t activation;
    if (!find_activation(self, key, &activation) || !take_positions(self, &line) ||
        !take_costs(self, line, costs))
        return false;
    (self->in_call ? add_call : add_self)(self, activation, costs);
    self->in_call = self->file_is_unused = false;
    self->lacks_totals = self->graph.writer == WRITER_CALLGRIND;
    return import_check(self->import);
}

/* The target's position follows the count, and is of no use: it does not become the new base. */
static bool read_call(struct callgrind *self, struct text line)
{
    if (!text_to_count(text_take_word(&line), &self->calls))
        return import_fail(self->import, "damaged profile: calls= needs a count");
    self->in_call = true;
    struct name *names = self->names;
    struct activation_key callee = {
        names[is_given(names[CALLEE_OBJECT]) ? CALLEE_OBJECT : OBJECT],
        names[is_given(names[CALLEE_FILE]) ? CALLEE_FILE : FILE_OF_LINE], names[CALLEE]};
    names[CALLEE_OBJECT] = names[CALLEE_FILE] = (struct name){0};
    return find_activation(self, callee, &self->callee);
}

static bool read_level(struct callgrind *self, struct text line)
{
    int64_t level;
    if (!text_to_count(text_trim(line), &level))
        return import_fail(self->import, "damaged profile: rec= needs a level");
    self->level = level > 0;
    return true;
}

/* Converters of Python's profiles give a function's file with fi=, just before its fn=. */
static bool read_name(struct callgrind *self, const struct specification *given, struct text line)
{
    struct name *names = self->names;
    if (!names_read(&self->graph.names, given->table, line, &names[given->name]))
        return false;
    if (given->name == FUNCTION && names[FUNCTION].awaited)
        vector_push(&self->awaited, names[FUNCTION]);
    if (given->name == FUNCTION && self->file_is_unused && self->graph.writer != WRITER_CALLGRIND)
        names[FILE_OF_FUNCTION] = names[FILE_OF_LINE];
    if (given->name == FUNCTION || given->name == FILE_OF_FUNCTION)
        names[FILE_OF_LINE] = names[FILE_OF_FUNCTION];
    self->file_is_unused |= same_string(given->key, "fi=");
    return true;
}

static bool check_part_closed(struct callgrind *self)
{
    return !(self->lacks_totals || self->in_call) ||
           import_fail(self->import, "damaged profile: it is cut short before its totals: line");
}

static bool read_events(struct callgrind *self, struct text line)
{
    if (!check_part_closed(self))
        return false;
    memset(self->sums, 0, sizeof self->sums);
    for (self->event_count = 0; line.size; self->event_count++) {
        if (!record_check_metrics(self->import, self->event_count + 1))
            return false;
        struct events *events = &self->graph.events;
        struct event *event = events_find(events, self->import, text_take_word(&line));
        if (!event)
            return false;
        event->is_listed = true;
        events->first = events->first ?: event->key;
        self->events[self->event_count] = table_id(&events->table, event);
    }
    return true;
}

static bool read_positions(struct callgrind *self, struct text line)
{
    self->line_column = NO_COLUMN;
    for (self->position_count = 0; line.size && self->position_count < MOST_POSITIONS;
         self->position_count++)
        if (text_is(text_take_word(&line), "line"))
            self->line_column = self->position_count;
    return !line.size || import_fail(self->import, "positions: may list only instr, bb and line");
}

static bool read_totals(struct callgrind *self, struct text line)
{
    int64_t totals[LIMIT_METRICS];
    if (!take_costs(self, line, totals))
        return false;
    for (size_t i = 0; i < self->event_count; self->sums[i++] = 0)
        if (totals[i] != self->sums[i] && event_is_kept(event_in(self, i)))
            return import_fail(self->import,
                               "damaged profile: its costs add up to %" PRId64
                               ", not to this total of %" PRId64,
                               self->sums[i], totals[i]);
    self->lacks_totals = false;
    return true;
}

static bool read_header_line(struct callgrind *self, struct text line)
{
    struct text value = line, key = text_take_while(&value, "abcdefghijklmnopqrstuvwxyz");
    if (!key.size ||
        !text_skip(&value, ":")) /* other output may stand around a profile, but not inside one */
        return !self->lacks_totals ||
               import_fail(self->import, "damaged profile: cannot read '%.*s'", TEXT_BRIEF(line));
    value = text_trim(value);
    if (text_is(key, "creator"))
        self->graph.writer = text_starts(value, "callgrind") ? WRITER_CALLGRIND : WRITER_OTHER;
    return text_is(key, "events")      ? read_events(self, value)
           : text_is(key, "event")     ? events_describe(&self->graph.events, self->import, value)
           : text_is(key, "positions") ? read_positions(self, value)
           : text_is(key, "totals")    ? read_totals(self, value)
                                       : true;
}

static bool read_line(struct callgrind *self, struct text line)
{
    if (is_digit(line.data[0]) || strchr("+-*", line.data[0]))
        return !self->event_count || read_costs(self, line);
    /* The line after a jump has a position and no costs. */
    if (text_starts(line, "#") || text_starts(line, "jump=") || text_starts(line, "jcnd="))
        return report_check_line_end(self->import, line);
    if (self->in_call)
        return import_fail(self->import, "damaged profile: the cost of the call above is missing");
    if (text_skip(&line, "calls="))
        return read_call(self, line);
    if (text_skip(&line, "rec="))
        return read_level(self, line);
    for (size_t i = 0; i < COUNT_OF(specifications); i++)
        if (text_skip(&line, specifications[i].key))
            return read_name(self, &specifications[i], line);
    return read_header_line(self, line);
}

/* With --mangle-names=no, Valgrind itself loses some names. Its totals: vouch for the file. */
static bool check_functions_named(struct callgrind *self)
{
    FOR_EACH (function, &self->awaited) {
        if (names_text(&self->graph.names, *function).size)
            continue;
        if (self->graph.writer != WRITER_CALLGRIND)
            return names_fail_undefined(&self->graph.names, *function);
        profile_warn(self->import->profile, 0,
                     "the file never names some of its functions, so they are called [unknown]");
        break;
    }
    return true;
}

static bool read_callgrind(struct import *import)
{
    AUTO(callgrind) self = {import, {import, .names = {import}}, .position_count = 1};
    for (struct text line; report_line(import, &line);)
        if (!read_line(&self, line))
            return false;
    if (!check_part_closed(&self))
        return false;
    if (!self.event_count)
        return import_fail(import, "damaged profile: it has no events: line");
    return check_functions_named(&self) && graph_record(&self.graph);
}

static bool sniff(struct text head)
{
    return text_starts(text_trim_start(head), "# callgrind format") ||
           ((text_starts(head, "events:") || text_find(head, "\nevents:")) &&
            text_find(head, "\nfn="));
}

const struct importer callgrind_importer = {
    .name = "callgrind",
    .holds = "Counted instructions and calls",
    .recorded_by = "valgrind --tool=callgrind ./prog",
    .traits = {.has_calls = true, .modules_are_binaries = true},
    .sniff = sniff,
    .read = read_callgrind,
};

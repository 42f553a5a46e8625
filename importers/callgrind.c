/* Callgrind's format: a graph of calls with costs by line, in one or more parts. */
#include "base/bounds.h"
#include "importers/common/text_report.h"

#include <inttypes.h>

enum { MOST_POSITIONS = 3, NO_COLUMN = MOST_POSITIONS };
enum name_table { OBJECTS, FILES, FUNCTIONS };

/* What the lines that follow are about. Those of a callee hold for one call. */
enum {
    OBJECT,
    FILE_OF_FUNCTION,
    FILE_OF_LINE,
    FUNCTION,
    CALLEE_OBJECT,
    CALLEE_FILE,
    CALLEE,
    JUMP_TARGET,
    NAME_COUNT
};

static const struct specification {
    const char *key;
    enum name_table table;
    int name;
} specifications[] = {
    {"ob=", OBJECTS, OBJECT},         {"fl=", FILES, FILE_OF_FUNCTION},
    {"fi=", FILES, FILE_OF_LINE},     {"fe=", FILES, FILE_OF_LINE},
    {"fn=", FUNCTIONS, FUNCTION},     {"cob=", OBJECTS, CALLEE_OBJECT},
    {"cfi=", FILES, CALLEE_FILE},     {"cfl=", FILES, CALLEE_FILE},
    {"cfn=", FUNCTIONS, CALLEE},      {"jfi=", FILES, JUMP_TARGET},
    {"jfn=", FUNCTIONS, JUMP_TARGET},
};

struct abbreviation {
    struct abbreviation_key {
        uint64_t table, number;
    } key;
    uint32_t string;
};

/* A function as one fn= or cfn= names it. */
struct activation {
    uint32_t function;
    bool is_nested; /* f'2: entered while f is on the stack already */
};

struct callgrind {
    struct import *import;
    TABLE(struct abbreviation) abbreviations;
    uint32_t names[NAME_COUNT]; /* strings */
    struct activation current, callee;
    bool by_callgrind, lacks_totals, in_call;
    int64_t calls;

    size_t position_count, line_column;
    uint64_t positions[MOST_POSITIONS];
    size_t event_count;
    uint32_t metrics[LIMIT_METRICS], calls_metric;
    int64_t sums[LIMIT_METRICS]; /* of this part's self costs */
};

static void callgrind_free(struct callgrind *self)
{
    table_free(&self->abbreviations);
}

static struct text name_of(const struct callgrind *self, int name)
{
    return self->import->profile->strings.items[self->names[name]].text;
}

/* "(7) text" defines 7, and "(7)" uses it. */
static bool read_name(struct callgrind *self, const struct specification *specification,
                      struct text text)
{
    struct abbreviation_key key = {specification->table, 0};
    struct text rest = text = text_trim(text);
    uint32_t *string = &self->names[specification->name];
    if (!text_skip(&rest, "(") || !text_take_digits(&rest, 10, &key.number) ||
        !text_skip(&rest, ")"))
        return import_name(self->import, text, string);
    if (rest.size && !import_name(self->import, text_trim(rest), string))
        return false;
    if (rest.size)
        table_intern(&self->abbreviations, (struct abbreviation){key, 0})->string = *string;
    const struct abbreviation *known = table_find(&self->abbreviations, key);
    if (!known)
        return import_fail(self->import,
                           "damaged profile: the name (%" PRIu64 ") is used before it is defined",
                           key.number);
    *string = known->string;
    return true;
}

/* Cuts off the recursion level, and the callers that --separate-callers adds. Other writers' names,
 * and Rust's lifetimes, have apostrophes of their own. */
static bool drop_context(const struct callgrind *self, struct text *name)
{
    for (struct text rest = *name; text_take_until(&rest, "'"), rest.size;) {
        struct text before = text_between(name->data, rest.data - 1), following = rest;
        bool is_level = text_only(text_take_until(&following, "'"), DIGITS);
        if (before.size &&
            (is_level || (self->by_callgrind && !strchr("<& ", text_end(before)[-1])))) {
            *name = before;
            return is_level;
        }
    }
    return false;
}

static struct text unless_unknown(struct text name)
{
    return text_is(name, "???") ? text_of("") : name;
}

static bool find_function(struct callgrind *self, int name, int object, int file,
                          struct activation *activation)
{
    struct named_function named = {.symbol = name_of(self, name),
                                   .module = module_of_path(unless_unknown(name_of(self, object))),
                                   .file = unless_unknown(name_of(self, file))};
    if (!self->event_count || !named.symbol.size)
        return import_fail(self->import, "damaged profile: costs come before %s",
                           self->event_count ? "their function is named" : "the events: line");
    activation->is_nested = drop_context(self, &named.symbol);
    if (!record_function(self->import, named, &activation->function))
        return false;
    record_cost(self->import, activation->function, self->calls_metric, 0, UNKNOWN);
    return true;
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

/* Costs that are left out are 0. */
static bool take_costs(struct callgrind *self, struct text line, int64_t *costs)
{
    for (size_t i = 0; i < self->event_count; i++) {
        struct text word = text_take_word(&line);
        uint64_t number = 0;
        if (word.size && !text_is(word, ".") &&
            (!take_number(&word, &number) || number > INT64_MAX))
            return import_fail(self->import,
                               "damaged profile: a cost must be a number from 0 to 2^63-1");
        costs[i] = (int64_t)number;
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

/* Nested activations are inside the outermost one's cost already, so they add to no inclusive
 * cost. */
static void add_call(struct callgrind *self, const int64_t *costs)
{
    struct profile *profile = self->import->profile;
    uint32_t caller = self->current.function, callee = self->callee.function;
    bool repeats =
        self->callee.function == caller && !self->callee.is_nested; /* a writer without levels */
    uint32_t edge = profile_add_edge(
        profile, (struct edge){{caller, callee, current_line(self), .kind = EDGE_CALL},
                               self->calls,
                               UNKNOWN});
    record_cost(self->import, callee, self->calls_metric, self->calls, UNKNOWN);
    for (size_t i = 0; i < self->event_count; i++) {
        record_cost(self->import, caller, self->metrics[i], 0,
                    self->current.is_nested || repeats ? 0 : costs[i]);
        profile_add_cost(profile, OF_EDGE,
                         (struct cost){{edge, self->metrics[i]},
                                       UNKNOWN,
                                       self->callee.is_nested || repeats ? 0 : costs[i]});
    }
}

static bool add_self(struct callgrind *self, const int64_t *costs)
{
    struct profile *profile = self->import->profile;
    struct block_key place = {.function = self->current.function,
                              .place = self->line_column == NO_COLUMN ? self->positions[0] : 0};
    uint32_t span = 0;
    if (current_line(self) &&
        !record_span(self->import, unless_unknown(name_of(self, FILE_OF_LINE)),
                     (struct span_key){.line = current_line(self)}, &span))
        return false;
    place.span = span;
    for (size_t i = 0; i < self->event_count; i++) {
        record_cost(self->import, place.function, self->metrics[i], costs[i],
                    self->current.is_nested ? 0 : costs[i]);
        profile_count(profile, 0, &self->sums[i], costs[i]);
        if (costs[i] && (place.span || place.place))
            profile_add_place_cost(self->import->profile, place, self->metrics[i], costs[i]);
    }
    return true;
}

static bool read_costs(struct callgrind *self, struct text line)
{
    int64_t costs[LIMIT_METRICS];
    if (!self->current.function &&
        !find_function(self, FUNCTION, OBJECT, FILE_OF_FUNCTION, &self->current))
        return false;
    if (!take_positions(self, &line) || !take_costs(self, line, costs))
        return false;
    if (self->in_call)
        add_call(self, costs);
    else if (!add_self(self, costs))
        return false;
    self->in_call = false;
    self->lacks_totals = self->by_callgrind;
    return import_check(self->import);
}

/* The target's position follows the count, and is of no use: it does not become the new base. */
static bool read_call(struct callgrind *self, struct text line)
{
    if (!text_to_count(text_take_word(&line), &self->calls))
        return import_fail(self->import, "damaged profile: calls= needs a count");
    self->in_call = true;
    bool found =
        find_function(self, CALLEE, self->names[CALLEE_OBJECT] ? CALLEE_OBJECT : OBJECT,
                      self->names[CALLEE_FILE] ? CALLEE_FILE : FILE_OF_LINE, &self->callee);
    self->names[CALLEE_OBJECT] = self->names[CALLEE_FILE] = 0;
    return found;
}

static bool check_part_closed(struct callgrind *self)
{
    return !(self->lacks_totals || self->in_call) ||
           import_fail(self->import, "damaged profile: it is cut short before its totals: line");
}

static bool read_events(struct callgrind *self, struct text line)
{
    struct profile *profile = self->import->profile;
    if (!check_part_closed(self))
        return false;
    memset(self->sums, 0, sizeof self->sums);
    for (self->event_count = 0; line.size; self->event_count++) {
        struct text event = text_take_word(&line);
        if (self->event_count == LIMIT_METRICS)
            return import_fail(self->import, "more events than the limit of %d", LIMIT_METRICS);
        if (!record_metric(self->import, text_is(event, "Ir") ? text_of("instructions") : event,
                           text_of("count"), KIND_EXACT, &self->metrics[self->event_count]))
            return false;
    }
    if (self->event_count && !profile->header.metric)
        profile->header.metric =
            profile_string(profile, profile->metrics.items[self->metrics[0]].key);
    self->calls_metric = profile_metric(profile, "calls", "count", KIND_EXACT);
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
        if (totals[i] != self->sums[i])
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
        self->by_callgrind = text_starts(value, "callgrind");
    return text_is(key, "events")      ? read_events(self, value)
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
    for (const struct specification *given = specifications;
         given < specifications + COUNT_OF(specifications); given++) {
        if (!text_skip(&line, given->key))
            continue;
        if (!read_name(self, given, line))
            return false;
        if (given->name == FUNCTION || given->name == FILE_OF_FUNCTION) {
            self->current.function = 0;
            self->names[FILE_OF_LINE] = self->names[FILE_OF_FUNCTION];
        }
        return true;
    }
    return read_header_line(self, line);
}

/* Other writers, such as Cachegrind, may not have looked for calls at all. */
static void forget_calls(const struct callgrind *self)
{
    FOR_EACH (cost, &self->import->profile->costs[OF_FUNCTION]) {
        cost->inclusive = UNKNOWN;
        if (cost->key.metric == self->calls_metric && !cost->self)
            cost->self = UNKNOWN;
    }
}

static bool read_callgrind(struct import *import)
{
    AUTO(callgrind) self = {.import = import, .position_count = 1};
    for (struct text line; report_line(import, &line);)
        if (!read_line(&self, line))
            return false;
    if (!self.by_callgrind && !import->profile->edges.count)
        forget_calls(&self);
    return check_part_closed(&self) &&
           (self.event_count || import_fail(import, "damaged profile: it has no events: line"));
}

static bool sniff(struct text head)
{
    return text_starts(text_trim_start(head), "# callgrind format") ||
           ((text_starts(head, "events:") || text_find(head, "\nevents:")) &&
            text_find(head, "\nfn="));
}

const struct importer callgrind_importer = {
    .name = "callgrind",
    .traits = {.has_calls = true, .modules_are_binaries = true},
    .sniff = sniff,
    .read = read_callgrind,
};

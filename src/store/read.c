/* From rows back to a profile. */
#include "store/read.h"

#include "embedded.h"
#include "store/archive.h"
#include "store/connection.h"

/* A row of `functions`, `spans` or `labels` that has been read, and its position in the profile. */
struct known {
    int64_t key;
    uint32_t position;
};

/* A frame that is within the levels wanted. */
struct shallow_frame {
    int64_t key; /* frames.id */
    uint32_t position, level;
};

enum { RECENT_FUNCTIONS = 8192 };

struct reader {
    struct store *store;
    const struct aliases *aliases;
    struct run_extent extent;
    struct profile *profile;
    sqlite3_stmt *function_by_id, *span_by_id;
    TABLE(struct known) functions, spans, label_sets;
    struct known *recent_functions; /* by the low bits of an id, which is faster than the table */
    TABLE(struct shallow_frame) shallow_frames;
    int64_t last_frame;                                       /* the id of the last of those */
    const struct metric *metric;                              /* of the last cost */
    void (*read)(struct reader *reader, sqlite3_value **row); /* of the query that is running */
    struct known source;                                      /* of the last edge */
    bool broken; /* a row refers to one that is not there */
};

static void reader_free(struct reader *reader)
{
    sqlite3_finalize(reader->function_by_id);
    sqlite3_finalize(reader->span_by_id);
    table_free(&reader->functions);
    free(reader->recent_functions);
    table_free(&reader->spans);
    table_free(&reader->label_sets);
    table_free(&reader->shallow_frames);
    profile_delete(reader->profile);
}

static uint64_t bits(sqlite3_value **row, int column)
{
    return (uint64_t)sqlite3_value_int64(row[column]);
}

static uint32_t number(sqlite3_value **row, int column)
{
    return (uint32_t)sqlite3_value_int64(row[column]);
}

static int64_t figure(sqlite3_value **row, int column)
{
    int64_t amount = sqlite3_value_int64(row[column]);
    return amount < 0 || (!amount && sqlite3_value_type(row[column]) == SQLITE_NULL) ? UNKNOWN
                                                                                     : amount;
}

static const char *text(sqlite3_value **row, int column)
{
    return (const char *)sqlite3_value_text(row[column]);
}

static uint32_t string(struct reader *reader, sqlite3_value **row, int column)
{
    return profile_intern(reader->profile, text_of(text(row, column)));
}

enum { MOST_LOOKED_UP = 8 };

/* Sets `row` to the columns of the statement's row for that id. */
static bool look_up(struct reader *reader, sqlite3_stmt *statement, int64_t id,
                    sqlite3_value *row[MOST_LOOKED_UP])
{
    sqlite3_reset(statement);
    sqlite3_bind_int64(statement, 1, id);
    reader->broken |= sqlite3_step(statement) != SQLITE_ROW;
    for (int column = 0; column < sqlite3_data_count(statement); column++)
        row[column] = sqlite3_column_value(statement, column);
    return !reader->broken;
}

static uint32_t span_with_id(struct reader *reader, int64_t id)
{
    if (!id)
        return 0;
    sqlite3_value *row[MOST_LOOKED_UP];
    struct known *known = table_intern(&reader->spans, (struct known){id, 0});
    if (!known->position && look_up(reader, reader->span_by_id, known->key, row))
        known->position = profile_span(
            reader->profile,
            (struct span_key){string(reader, row, 0), number(row, 1), number(row, 2),
                              number(row, 3), number(row, 4), number(row, 5), number(row, 6)});
    return known->position;
}

static uint32_t span(struct reader *reader, sqlite3_value **referrer, int column)
{
    return span_with_id(reader, sqlite3_value_int64(referrer[column]));
}

static uint32_t read_function(struct reader *reader, int64_t id)
{
    sqlite3_value *row[MOST_LOOKED_UP];
    struct known *known = table_intern(&reader->functions, (struct known){id, 0});
    if (!id || known->position)
        return known->position;
    const struct alias *alias = table_find(&reader->aliases->table, id);
    if (look_up(reader, reader->function_by_id, alias ? alias->id : id, row)) {
        struct function read = {.key = {string(reader, row, 0), string(reader, row, 2),
                                        span(reader, row, 3),
                                        (enum symbol_kind)(number(row, 1) % (SYMBOL_LABEL + 1))}};
        read.name = string(reader, row, 4);
        known->position = table_intern_id(&reader->profile->functions, read);
    }
    return known->position;
}

ALWAYS_INLINE uint32_t function_with_id(struct reader *reader, int64_t id)
{
    struct known *recent = &reader->recent_functions[(uint64_t)id % RECENT_FUNCTIONS];
    if (recent->key != id)
        *recent = (struct known){id, read_function(reader, id)};
    return recent->position;
}

static uint32_t function(struct reader *reader, sqlite3_value **referrer, int column)
{
    return function_with_id(reader, sqlite3_value_int64(referrer[column]));
}

static void read_header(struct reader *reader, sqlite3_value **row)
{
    const struct header header = {text(row, 0),
                                  text(row, 1),
                                  text(row, 2),
                                  text(row, 3),
                                  text(row, 4),
                                  text(row, 5),
                                  text(row, 6),
                                  text(row, 7),
                                  text(row, 8),
                                  text(row, 9),
                                  number(row, 10),
                                  {number(row, 11), number(row, 12), number(row, 13),
                                   place_kind_named(text(row, 14)), number(row, 15),
                                   (int)number(row, 16)}};
    reader->profile->header = header_copy(&header, &reader->profile->arena);
}

static void read_metric(struct reader *reader, sqlite3_value **row)
{
    uint32_t metric = profile_metric(reader->profile, text(row, 0), text(row, 1),
                                     metric_kind_named(text(row, 3)));
    reader->profile->metrics.items[metric].by_maximum = number(row, 2);
    reader->profile->metrics.items[metric].ranked_by = string(reader, row, 6);
    profile_add_total(reader->profile, metric, figure(row, 4), figure(row, 5));
}

static void read_shape(struct reader *reader, sqlite3_value **row)
{
    struct shape shape = {number(row, 1), function(reader, row, 0), bits(row, 2),
                          number(row, 3), figure(row, 4),           figure(row, 5)};
    (void)table_intern(&reader->profile->shapes, shape);
}

static bool has_fids(const struct profile *profile)
{
    return profile->header.traits.places == PLACES_ARE_BLOCKS && profile->shapes.count;
}

static void check_fid(struct reader *reader, uint32_t fid)
{
    reader->broken |= has_fids(reader->profile) && !table_find(&reader->profile->shapes, fid);
}

static void read_block(struct reader *reader, sqlite3_value **row)
{
    struct block block = {
        .key = {function(reader, row, 0), number(row, 3), bits(row, 1), span(reader, row, 2)},
        .count = figure(row, 4),
        .instructions = number(row, 5),
        .hash = bits(row, 6),
        .entries = sqlite3_value_int64(row[7]),
        .events = sqlite3_value_int64(row[8])};
    check_fid(reader, block.key.fid);
    profile_add_block(reader->profile, block);
}

static void read_edge(struct reader *reader, sqlite3_value **row)
{
    struct profile *profile = reader->profile;
    int64_t from = sqlite3_value_int64(row[0]), to = sqlite3_value_int64(row[2]);
    if (from != reader->source.key)
        reader->source = (struct known){from, function_with_id(reader, from)};
    struct edge *edge = vector_extend(&profile->loose_edges);
    *edge = (struct edge){.key = {.from = reader->source.position,
                                  .from_place = bits(row, 1),
                                  .to_place = bits(row, 3),
                                  .kind = (enum edge_kind)(number(row, 4) % EDGE_KINDS)},
                          .count = figure(row, 5),
                          .mispredicts = figure(row, 6)};
    if (!has_fids(profile)) {
        edge->key.to = to == from ? edge->key.from : function_with_id(reader, to);
        return;
    }
    edge->key.to = edge->key.kind == EDGE_BRANCH ? edge->key.from : 0;
    edge->key.from_fid = number(row, 7);
    edge->key.call_offset = number(row, 8);
    edge->key.to_fid = number(row, 9);
    check_fid(reader, edge->key.from_fid);
}

static void read_place_span(struct reader *reader, sqlite3_value **row)
{
    struct place_key key = {function(reader, row, 0), number(row, 1), bits(row, 2), bits(row, 3)};
    (void)table_intern(&reader->profile->place_spans,
                       (struct place_span){key, span(reader, row, 4)});
}

/* Frames are numbered as they were in the profile that was stored, so ids are positions. */
static uint32_t frame(struct reader *reader, int64_t id)
{
    reader->broken |= (uint64_t)id >= reader->profile->frames.count;
    return reader->broken ? 0 : (uint32_t)id;
}

static struct known *label_set(struct reader *reader, int64_t id)
{
    return table_intern(&reader->label_sets, (struct known){id, 0});
}

static void read_label(struct reader *reader, sqlite3_value **row)
{
    struct known *set = label_set(reader, sqlite3_value_int64(row[0]));
    set->position = profile_label_set(
        reader->profile,
        (struct label_set_key){set->position, string(reader, row, 1), string(reader, row, 2)});
}

/* A row of `frames`, with 0 for a null. */
struct stored_frame {
    int64_t id, parent, function;
    uint32_t thread; /* in the profile */
    int64_t inlined, labels, span;
};

static uint32_t add_frame(struct reader *reader, const struct stored_frame *row, uint32_t parent)
{
    uint32_t labels = row->labels ? label_set(reader, row->labels)->position : 0;
    reader->broken |= row->labels && !labels;
    struct frame_key key = {parent,      function_with_id(reader, row->function),
                            row->thread, (uint32_t)row->inlined,
                            labels,      span_with_id(reader, row->span)};
    if (!reader->extent.is_for_scope)
        return profile_frame(reader->profile, key);
    vector_push(&reader->profile->frames, (struct frame){key});
    return (uint32_t)reader->profile->frames.count - 1;
}

static void take_frame(struct reader *reader, const struct stored_frame *row)
{
    if (!reader->extent.levels) {
        add_frame(reader, row, frame(reader, row->parent));
        return;
    }
    const struct shallow_frame *parent =
        row->parent ? table_find(&reader->shallow_frames, row->parent) : &(struct shallow_frame){0};
    if (parent && parent->level < reader->extent.levels) {
        struct shallow_frame own = {row->id, add_frame(reader, row, parent->position),
                                    parent->level + 1};
        (void)table_intern(&reader->shallow_frames, own);
        reader->last_frame = row->id;
    }
}

static void read_bare_frame(struct reader *reader, sqlite3_value **row)
{
    take_frame(reader, &(struct stored_frame){.parent = sqlite3_value_int64(row[0]),
                                              sqlite3_value_int64(row[1])});
}

static void read_frame(struct reader *reader, sqlite3_value **row)
{
    take_frame(reader, &(struct stored_frame){
                           sqlite3_value_int64(row[6]), sqlite3_value_int64(row[0]),
                           sqlite3_value_int64(row[1]), text(row, 2) ? string(reader, row, 2) : 0,
                           sqlite3_value_int64(row[3]), sqlite3_value_int64(row[4]),
                           sqlite3_value_int64(row[5])});
}

static int64_t cell(const struct columns *section, size_t row, size_t column)
{
    return section->list.items[column].values.items[row];
}

static void read_packed_frames(void *context, const struct columns *section)
{
    enum { ID = 1, PARENT, FUNCTION, THREAD, INLINED, LABELS, SPAN };
    struct reader *reader = context;
    for (size_t row = 0; row < section->rows; row++) {
        if (reader->extent.has_bare_frames) {
            take_frame(reader, &(struct stored_frame){.parent = cell(section, row, PARENT),
                                                      cell(section, row, FUNCTION)});
            continue;
        }
        struct value thread = columns_get(section, row, THREAD);
        take_frame(
            reader,
            &(struct stored_frame){
                cell(section, row, ID), cell(section, row, PARENT), cell(section, row, FUNCTION),
                thread.type == VALUE_TEXT ? profile_intern(reader->profile, thread.text) : 0,
                cell(section, row, INLINED), cell(section, row, LABELS), cell(section, row, SPAN)});
    }
}

static void read_probe(struct reader *reader, sqlite3_value **row)
{
    struct probe probe = {{(enum probe_scope)number(row, 0), number(row, 1), number(row, 2),
                           number(row, 3), number(row, 4), number(row, 5), string(reader, row, 6)},
                          string(reader, row, 7)};
    (void)table_intern(&reader->profile->probes, probe);
}

/* Like frames, these are numbered by their positions. */
static void read_pgo_record(struct reader *reader, sqlite3_value **row)
{
    struct pgo *pgo = &reader->profile->pgo;
    struct pgo_record record = {
        {number(row, 1), (enum pgo_kind)(number(row, 2) % PGO_KINDS), function(reader, row, 3),
         text(row, 4) ? string(reader, row, 4) : 0, number(row, 5), number(row, 6), bits(row, 7)},
        figure(row, 8),
        number(row, 9)};
    reader->broken |= bits(row, 0) != pgo->records.count + 1 || bits(row, 1) >= bits(row, 0);
    pgo->traces += record.key.kind == PGO_TRACE;
    (void)table_intern(&pgo->records, record);
}

static void take_cost(struct reader *reader, const char *name, enum cost_owner table,
                      struct cost cost)
{
    struct profile *profile = reader->profile;
    const struct metric *metric = reader->metric;
    if (!metric || !same_string(profile_string(profile, metric->key), name))
        metric = reader->metric = profile_find_metric(profile, name);
    reader->broken |= !metric;
    if (!metric)
        return;
    cost.key.metric = table_id(&profile->metrics, metric);
    if (table == OF_FRAME && reader->extent.is_for_scope)
        table_append_unindexed(&profile->costs[table], cost);
    else
        profile_add_cost(profile, table, cost);
}

/* The four tables of costs are read with the metric and the two figures first. */
static void add_cost(struct reader *reader, sqlite3_value **row, enum cost_owner table,
                     uint32_t owner)
{
    take_cost(reader, text(row, 0), table, (struct cost){{owner}, figure(row, 1), figure(row, 2)});
}

static void read_function_cost(struct reader *reader, sqlite3_value **row)
{
    add_cost(reader, row, OF_FUNCTION, function(reader, row, 3));
}

static void read_block_cost(struct reader *reader, sqlite3_value **row)
{
    struct block block = {.key = {function(reader, row, 3), 0, bits(row, 4), span(reader, row, 5)},
                          .count = UNKNOWN};
    add_cost(reader, row, OF_BLOCK, profile_add_block(reader->profile, block));
}

static void read_edge_cost(struct reader *reader, sqlite3_value **row)
{
    struct edge_key key = {function(reader, row, 3), function(reader, row, 4), bits(row, 5),
                           .kind = EDGE_CALL};
    add_cost(reader, row, OF_EDGE,
             profile_add_edge(reader->profile, (struct edge){key, UNKNOWN, UNKNOWN}));
}

static void take_frame_cost(struct reader *reader, const char *metric, int64_t id, struct cost cost)
{
    if (reader->extent.levels) {
        const struct shallow_frame *owner = table_find(&reader->shallow_frames, id);
        cost.key.owner = owner ? owner->position : 0;
        if (owner)
            take_cost(reader, metric, OF_FRAME, cost);
        return;
    }
    cost.key.owner = frame(reader, id);
    take_cost(reader, metric, OF_FRAME, cost);
    if (reader->metric && !reader->extent.is_for_scope) {
        struct cost_key ahead = {cost.key.owner + TABLE_LOOK_AHEAD,
                                 table_id(&reader->profile->metrics, reader->metric)};
        table_prefetch(&reader->profile->costs[OF_FRAME], &ahead);
    }
}

static void read_frame_cost(struct reader *reader, sqlite3_value **row)
{
    take_frame_cost(reader, text(row, 0), sqlite3_value_int64(row[3]),
                    (struct cost){.self = figure(row, 1), figure(row, 2)});
}

static int64_t packed_figure(const struct columns *section, size_t row, size_t column)
{
    struct value amount = columns_get(section, row, column);
    return amount.type == VALUE_INTEGER && amount.integer >= 0 ? amount.integer : UNKNOWN;
}

/* A section is of one metric. It leaves out what the query frame_costs does. */
static void read_packed_frame_costs(void *context, const struct columns *section)
{
    enum { FRAME = 2, SELF, INCLUSIVE };
    struct reader *reader = context;
    const char *metric = section->texts.count ? section->texts.items->text.data : "";
    bool wants_all = !reader->extent.is_for_scope || same_string(metric, "calls");
    for (size_t row = 0; row < section->rows; row++)
        if (wants_all || !row || cell(section, row, SELF) > 0)
            take_frame_cost(reader, metric, cell(section, row, FRAME),
                            (struct cost){.self = packed_figure(section, row, SELF),
                                          packed_figure(section, row, INCLUSIVE)});
}

static const struct query {
    const char *sql;
    void (*read)(struct reader *reader, sqlite3_value **row);
    unsigned parts; /* it is run if any of these is wanted, or if there are none */
    /* The largest tables are read from an archive directly. Their SQL gives only plain rows. */
    const char *table;
    void (*read_packed)(void *reader, const struct columns *section);
} queries[] = {
    {sql_read_header, read_header},
    {sql_read_metrics, read_metric},
    {sql_read_costs, read_function_cost},
    {sql_read_shapes, read_shape},
    {sql_read_blocks, read_block, PART_PLACES},
    {sql_read_labels, read_label, PART_STACKS},
    {sql_read_bare_frames, read_bare_frame, PART_STACKS},
    {sql_read_frames, read_frame, PART_STACKS, "frames", read_packed_frames},
    {sql_read_edges, read_edge, PART_CALLS | PART_PLACES},
    {sql_read_probes, read_probe, PART_PLACES},
    {sql_read_pgo_records, read_pgo_record, PART_PLACES},
    {sql_read_place_spans, read_place_span, PART_PLACES},
    {sql_read_block_costs, read_block_cost, PART_PLACES},
    {sql_read_edge_costs, read_edge_cost, PART_CALLS},
    {sql_read_frame_costs, read_frame_cost, PART_STACKS, "frame_costs", read_packed_frame_costs},
};

static void take_row(void *context, int count, sqlite3_value **row)
{
    (void)count;
    struct reader *reader = context;
    reader->read(reader, row);
}

static bool run_query(struct reader *reader, const struct query *query, int64_t run,
                      struct error *error)
{
    reader->read = query->read;
    if (!store_take(reader->store, query->sql,
                    PARAMETERS({"run", value_integer(run)},
                               {"places", value_integer(reader->extent.parts & PART_PLACES)},
                               {"levels", value_integer((int64_t)reader->extent.levels)},
                               {"for_scope", value_integer(reader->extent.is_for_scope)},
                               {"bare", value_integer(reader->extent.has_bare_frames)},
                               {"last_frame", value_integer(reader->last_frame)},
                               {"has_shapes", value_integer(has_fids(reader->profile))}),
                    (struct taker){take_row, reader}, error) ||
        (query->table &&
         !store_visit_packed(reader->store, run, query->table,
                             (struct section_visitor){query->read_packed, reader}, error)))
        return false;
    /* Edges between offsets are by far the most, and can stay loose: nothing refers to them. */
    if (reader->profile->header.traits.places != PLACES_ARE_OFFSETS)
        profile_settle(reader->profile);
    return !reader->broken ||
           fail(error, "the run refers to rows that are missing: see `profdb verify`");
}

static unsigned parts_wanted(const struct reader *reader)
{
    return reader->extent.has_bare_frames && reader->profile->frames.count > 1
               ? PART_STACKS
               : reader->extent.parts;
}

struct profile *store_read_extent(struct store *store, int64_t run, struct run_extent extent,
                                  const struct aliases *aliases, struct error *error)
{
    AUTO(reader)
    reader = {store, aliases, extent, .profile = profile_new(),
              .recent_functions = allocate(RECENT_FUNCTIONS, sizeof(struct known))};
    bool ok = (!extent.parts || store_expect_archived(store, value_integer(run), error)) &&
              statement_prepare(store, sql_read_function, &reader.function_by_id, error) &&
              statement_prepare(store, sql_read_span, &reader.span_by_id, error);
    for (const struct query *query = queries; ok && query < queries + COUNT_OF(queries); query++)
        if (!query->parts || parts_wanted(&reader) & query->parts)
            ok = run_query(&reader, query, run, error);
    return ok ? profile_take(&reader.profile) : NULL;
}

struct profile *store_read_run(struct store *store, int64_t run, unsigned parts,
                               struct error *error)
{
    return store_read_extent(store, run, (struct run_extent){parts}, &(struct aliases){0}, error);
}

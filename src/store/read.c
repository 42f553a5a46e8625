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

struct reader {
    struct store *store;
    const struct aliases *aliases;
    struct run_extent extent;
    struct profile *profile;
    sqlite3_stmt *function_by_id, *span_by_id;
    TABLE(struct known) functions, spans, label_sets;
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

static uint32_t span(struct reader *reader, sqlite3_value **referrer, int column)
{
    sqlite3_value *row[MOST_LOOKED_UP];
    struct known *known =
        table_intern(&reader->spans, (struct known){sqlite3_value_int64(referrer[column]), 0});
    if (known->key && !known->position && look_up(reader, reader->span_by_id, known->key, row))
        known->position = profile_span(
            reader->profile,
            (struct span_key){string(reader, row, 0), number(row, 1), number(row, 2),
                              number(row, 3), number(row, 4), number(row, 5), number(row, 6)});
    return known->position;
}

static uint32_t function_with_id(struct reader *reader, int64_t id)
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
static uint32_t frame(struct reader *reader, sqlite3_value **row, int column)
{
    reader->broken |= bits(row, column) >= reader->profile->frames.count;
    return reader->broken ? 0 : number(row, column);
}

static struct known *label_set(struct reader *reader, sqlite3_value **row, int column)
{
    return table_intern(&reader->label_sets, (struct known){sqlite3_value_int64(row[column]), 0});
}

static void read_label(struct reader *reader, sqlite3_value **row)
{
    struct known *set = label_set(reader, row, 0);
    set->position = profile_label_set(
        reader->profile,
        (struct label_set_key){set->position, string(reader, row, 1), string(reader, row, 2)});
}

static uint32_t add_frame(struct reader *reader, sqlite3_value **row, uint32_t parent)
{
    const struct known *labels = label_set(reader, row, 4);
    reader->broken |= labels->key && !labels->position;
    return profile_frame(reader->profile,
                         (struct frame_key){parent, function(reader, row, 1),
                                            text(row, 2) ? string(reader, row, 2) : 0,
                                            number(row, 3), labels->position,
                                            span(reader, row, 5)});
}

static void read_frame(struct reader *reader, sqlite3_value **row)
{
    if (!reader->extent.levels) {
        add_frame(reader, row, frame(reader, row, 0));
        return;
    }
    int64_t id = sqlite3_value_int64(row[6]), parent_id = sqlite3_value_int64(row[0]);
    const struct shallow_frame *parent =
        parent_id ? table_find(&reader->shallow_frames, parent_id) : &(struct shallow_frame){0};
    if (parent && parent->level < reader->extent.levels) {
        struct shallow_frame own = {id, add_frame(reader, row, parent->position),
                                    parent->level + 1};
        (void)table_intern(&reader->shallow_frames, own);
        reader->last_frame = id;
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

/* The four tables of costs are read with the metric and the two figures first. */
static void add_cost(struct reader *reader, sqlite3_value **row, enum cost_owner table,
                     uint32_t owner)
{
    struct profile *profile = reader->profile;
    const struct metric *metric = reader->metric;
    if (!metric || !same_string(profile_string(profile, metric->key), text(row, 0)))
        metric = reader->metric = profile_find_metric(profile, text(row, 0));
    reader->broken |= !metric;
    if (metric)
        profile_add_cost(profile, table,
                         (struct cost){{owner, table_id(&profile->metrics, metric)},
                                       figure(row, 1),
                                       figure(row, 2)});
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

static void read_frame_cost(struct reader *reader, sqlite3_value **row)
{
    if (reader->extent.levels) {
        const struct shallow_frame *owner =
            table_find(&reader->shallow_frames, sqlite3_value_int64(row[3]));
        if (owner)
            add_cost(reader, row, OF_FRAME, owner->position);
        return;
    }
    uint32_t owner = frame(reader, row, 3);
    add_cost(reader, row, OF_FRAME, owner);
    if (reader->metric) {
        struct cost_key ahead = {owner + TABLE_LOOK_AHEAD,
                                 table_id(&reader->profile->metrics, reader->metric)};
        table_prefetch(&reader->profile->costs[OF_FRAME], &ahead);
    }
}

static const struct query {
    const char *sql;
    void (*read)(struct reader *reader, sqlite3_value **row);
    unsigned parts; /* it is run if any of these is wanted, or if there are none */
} queries[] = {
    {sql_read_header, read_header},
    {sql_read_metrics, read_metric},
    {sql_read_costs, read_function_cost},
    {sql_read_shapes, read_shape},
    {sql_read_blocks, read_block, PART_PLACES},
    {sql_read_edges, read_edge, PART_CALLS | PART_PLACES},
    {sql_read_labels, read_label, PART_STACKS},
    {sql_read_frames, read_frame, PART_STACKS},
    {sql_read_probes, read_probe, PART_PLACES},
    {sql_read_pgo_records, read_pgo_record, PART_PLACES},
    {sql_read_place_spans, read_place_span, PART_PLACES},
    {sql_read_block_costs, read_block_cost, PART_PLACES},
    {sql_read_edge_costs, read_edge_cost, PART_CALLS},
    {sql_read_frame_costs, read_frame_cost, PART_STACKS},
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
                               {"last_frame", value_integer(reader->last_frame)},
                               {"has_shapes", value_integer(has_fids(reader->profile))}),
                    (struct taker){take_row, reader}, error))
        return false;
    /* Edges between offsets are by far the most, and can stay loose: nothing refers to them. */
    if (reader->profile->header.traits.places != PLACES_ARE_OFFSETS)
        profile_settle(reader->profile);
    return !reader->broken ||
           fail(error, "the run refers to rows that are missing: see `profdb verify`");
}

struct profile *store_read_extent(struct store *store, int64_t run, struct run_extent extent,
                                  const struct aliases *aliases, struct error *error)
{
    unsigned parts = extent.parts;
    AUTO(reader) reader = {store, aliases, extent, .profile = profile_new()};
    bool ok = (!parts || store_expect_archived(store, value_integer(run), error)) &&
              statement_prepare(store, sql_read_function, &reader.function_by_id, error) &&
              statement_prepare(store, sql_read_span, &reader.span_by_id, error);
    for (const struct query *query = queries; ok && query < queries + COUNT_OF(queries); query++)
        if (!query->parts || parts & query->parts)
            ok = run_query(&reader, query, run, error);
    return ok ? profile_take(&reader.profile) : NULL;
}

struct profile *store_read_run(struct store *store, int64_t run, unsigned parts,
                               struct error *error)
{
    return store_read_extent(store, run, (struct run_extent){parts}, &(struct aliases){0}, error);
}

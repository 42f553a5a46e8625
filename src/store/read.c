/* From rows back to a profile. */
#include "embedded.h"
#include "store/connection.h"
#include "store/run.h"

/* A row of `functions` or `spans` that has been read, and its position in the profile. */
struct known {
    int64_t key;
    uint32_t position;
};

struct reader {
    struct store *store;
    struct profile *profile;
    sqlite3_stmt *function_by_id, *span_by_id;
    TABLE(struct known) functions, spans;
    struct known source; /* of the last edge */
    bool broken;         /* a row refers to one that is not there */
};

static void reader_free(struct reader *reader)
{
    sqlite3_finalize(reader->function_by_id);
    sqlite3_finalize(reader->span_by_id);
    sqlite3_create_function(reader->store->db, "take_edge", -1, SQLITE_UTF8, NULL, NULL, NULL,
                            NULL);
    table_free(&reader->functions);
    table_free(&reader->spans);
    profile_delete(reader->profile);
}

static uint64_t bits(sqlite3_stmt *row, int column)
{
    return (uint64_t)sqlite3_column_int64(row, column);
}

static uint32_t number(sqlite3_stmt *row, int column)
{
    return (uint32_t)sqlite3_column_int64(row, column);
}

static int64_t figure(sqlite3_stmt *row, int column)
{
    int64_t amount = sqlite3_column_int64(row, column);
    return amount < 0 || (!amount && sqlite3_column_type(row, column) == SQLITE_NULL) ? UNKNOWN
                                                                                      : amount;
}

static const char *text(sqlite3_stmt *row, int column)
{
    return (const char *)sqlite3_column_text(row, column);
}

static uint32_t string(struct reader *reader, sqlite3_stmt *row, int column)
{
    return profile_intern(reader->profile, text_of(text(row, column)));
}

static bool look_up(struct reader *reader, sqlite3_stmt *statement, int64_t id)
{
    sqlite3_reset(statement);
    sqlite3_bind_int64(statement, 1, id);
    reader->broken |= sqlite3_step(statement) != SQLITE_ROW;
    return !reader->broken;
}

static uint32_t span(struct reader *reader, sqlite3_stmt *referrer, int column)
{
    sqlite3_stmt *row = reader->span_by_id;
    struct known *known =
        table_intern(&reader->spans, (struct known){sqlite3_column_int64(referrer, column), 0});
    if (known->key && !known->position && look_up(reader, row, known->key))
        known->position = profile_span(
            reader->profile,
            (struct span_key){string(reader, row, 0), number(row, 1), number(row, 2),
                              number(row, 3), number(row, 4), number(row, 5), number(row, 6)});
    return known->position;
}

static uint32_t function_with_id(struct reader *reader, int64_t id)
{
    sqlite3_stmt *row = reader->function_by_id;
    struct known *known = table_intern(&reader->functions, (struct known){id, 0});
    if (id && !known->position && look_up(reader, row, id)) {
        struct function read = {.key = {string(reader, row, 0), string(reader, row, 2),
                                        span(reader, row, 3),
                                        (enum symbol_kind)(number(row, 1) % (SYMBOL_LABEL + 1))}};
        read.name = string(reader, row, 4);
        known->position = table_intern_id(&reader->profile->functions, read);
    }
    return known->position;
}

static uint32_t function(struct reader *reader, sqlite3_stmt *referrer, int column)
{
    return function_with_id(reader, sqlite3_column_int64(referrer, column));
}

static void read_header(struct reader *reader, sqlite3_stmt *row)
{
    const struct header header = {text(row, 0), text(row, 1), text(row, 2),   text(row, 3),
                                  text(row, 4), text(row, 5), text(row, 6),   text(row, 7),
                                  text(row, 8), text(row, 9), number(row, 10)};
    reader->profile->header = header_copy(&header, &reader->profile->arena);
    if (format_is_bolt(header.format))
        reader->profile->header.traits.places =
            same_string(header.format, FORMAT_FDATA) ? PLACES_ARE_OFFSETS : PLACES_ARE_BLOCKS;
}

static void read_metric(struct reader *reader, sqlite3_stmt *row)
{
    enum metric_kind kind = KIND_EXACT;
    while (kind < KIND_TIMED && !same_string(metric_kind_names[kind], text(row, 3)))
        kind++;
    uint32_t metric = profile_metric(reader->profile, text(row, 0), text(row, 1), kind);
    reader->profile->metrics.items[metric].by_maximum = number(row, 2);
    profile_add_total(reader->profile, metric, figure(row, 4), figure(row, 5));
}

static void read_shape(struct reader *reader, sqlite3_stmt *row)
{
    struct shape shape = {number(row, 1), function(reader, row, 0), bits(row, 2),
                          number(row, 3), figure(row, 4),           figure(row, 5)};
    (void)table_intern(&reader->profile->shapes, shape);
}

static void check_fid(struct reader *reader, uint32_t fid)
{
    reader->broken |= reader->profile->shapes.count && !table_find(&reader->profile->shapes, fid);
}

static void read_block(struct reader *reader, sqlite3_stmt *row)
{
    struct block block = {
        .key = {function(reader, row, 0), number(row, 3), bits(row, 1), span(reader, row, 2)},
        .count = figure(row, 4),
        .instructions = number(row, 5),
        .hash = bits(row, 6),
        .entries = sqlite3_column_int64(row, 7),
        .events = sqlite3_column_int64(row, 8)};
    check_fid(reader, block.key.fid);
    profile_add_block(reader->profile, block);
}

static void read_edge(struct reader *reader, sqlite3_stmt *row)
{
    struct edge edge = {.key = {.from = function(reader, row, 0),
                                .from_fid = number(row, 1),
                                .from_place = bits(row, 2),
                                .call_offset = number(row, 3),
                                .to_fid = number(row, 4),
                                .to_place = bits(row, 6),
                                .kind = (enum edge_kind)(number(row, 7) % EDGE_KINDS)},
                        .count = figure(row, 8),
                        .mispredicts = figure(row, 9)};
    if (edge.key.kind == EDGE_BRANCH)
        edge.key.to = edge.key.from;
    else if (!reader->profile->shapes.count)
        edge.key.to = function(reader, row, 5);
    check_fid(reader, edge.key.from_fid);
    profile_add_edge(reader->profile, edge);
}

/* fdata has by far the most edges. They are handed to this aggregate, which takes a third less time
 * than stepping from row to row, and stay loose, because nothing else refers to them. */
static void take_fdata_edge(sqlite3_context *call, int count, sqlite3_value **row)
{
    (void)count;
    struct reader *reader = sqlite3_user_data(call);
    int64_t from = sqlite3_value_int64(row[0]), to = sqlite3_value_int64(row[2]);
    if (from != reader->source.key)
        reader->source = (struct known){from, function_with_id(reader, from)};
    struct edge *edge = vector_extend(&reader->profile->loose_edges);
    edge->key = (struct edge_key){
        reader->source.position,
        to == from ? reader->source.position : function_with_id(reader, to),
        (uint64_t)sqlite3_value_int64(row[1]), (uint64_t)sqlite3_value_int64(row[3]),
        .kind = (enum edge_kind)(sqlite3_value_int(row[4]) & EDGE_MEMORY)};
    edge->count = sqlite3_value_int64(row[5]);
    edge->mispredicts = edge->key.kind == EDGE_MEMORY ? UNKNOWN : sqlite3_value_int64(row[6]);
}

static void finish_taking(sqlite3_context *call)
{
    (void)call;
}

/* Frames are numbered as they were in the profile that was stored, so ids are positions. */
static uint32_t frame(struct reader *reader, sqlite3_stmt *row, int column)
{
    reader->broken |= bits(row, column) >= reader->profile->frames.count;
    return reader->broken ? 0 : number(row, column);
}

static void read_frame(struct reader *reader, sqlite3_stmt *row)
{
    profile_frame(reader->profile,
                  (struct frame_key){frame(reader, row, 0), function(reader, row, 1),
                                     string(reader, row, 2), number(row, 3)});
}

static void read_probe(struct reader *reader, sqlite3_stmt *row)
{
    struct probe probe = {{(enum probe_scope)number(row, 0), number(row, 1), number(row, 2),
                           number(row, 3), number(row, 4), number(row, 5), string(reader, row, 6)},
                          string(reader, row, 7)};
    (void)table_intern(&reader->profile->probes, probe);
}

/* The four tables of costs are read with the metric and the two figures first. */
static void add_cost(struct reader *reader, sqlite3_stmt *row, enum cost_owner table,
                     uint32_t owner)
{
    struct profile *profile = reader->profile;
    const struct metric *metric = profile_find_metric(profile, text(row, 0));
    reader->broken |= !metric;
    if (metric)
        profile_add_cost(profile, table,
                         (struct cost){{owner, table_id(&profile->metrics, metric)},
                                       figure(row, 1),
                                       figure(row, 2)});
}

static void read_function_cost(struct reader *reader, sqlite3_stmt *row)
{
    add_cost(reader, row, OF_FUNCTION, function(reader, row, 3));
}

static void read_block_cost(struct reader *reader, sqlite3_stmt *row)
{
    struct block block = {.key = {function(reader, row, 3), 0, bits(row, 4), span(reader, row, 5)},
                          .count = UNKNOWN};
    add_cost(reader, row, OF_BLOCK, profile_add_block(reader->profile, block));
}

static void read_edge_cost(struct reader *reader, sqlite3_stmt *row)
{
    struct edge_key key = {function(reader, row, 3), function(reader, row, 4), bits(row, 5),
                           .kind = EDGE_CALL};
    add_cost(reader, row, OF_EDGE,
             profile_add_edge(reader->profile, (struct edge){key, UNKNOWN, UNKNOWN}));
}

static void read_frame_cost(struct reader *reader, sqlite3_stmt *row)
{
    add_cost(reader, row, OF_FRAME, frame(reader, row, 3));
}

static const struct part {
    const char *sql;
    void (*read)(struct reader *reader,
                 sqlite3_stmt *row); /* NULL if the SQL hands the rows over */
    enum { FOR_ALL, FOR_FDATA, FOR_OTHERS } formats;
} parts[] = {
    {sql_read_header, read_header},          {sql_read_metrics, read_metric},
    {sql_read_costs, read_function_cost},    {sql_read_shapes, read_shape},
    {sql_read_blocks, read_block},           {sql_read_edges, read_edge, FOR_OTHERS},
    {sql_read_fdata_edges, NULL, FOR_FDATA}, {sql_read_frames, read_frame},
    {sql_read_probes, read_probe},           {sql_read_block_costs, read_block_cost},
    {sql_read_edge_costs, read_edge_cost},   {sql_read_frame_costs, read_frame_cost},
};

static bool read_part(struct reader *reader, const struct part *part, int64_t run,
                      struct error *error)
{
    AUTO_STATEMENT *statement = NULL;
    bool is_fdata = same_string(reader->profile->header.format, FORMAT_FDATA);
    if (part->formats == (is_fdata ? FOR_OTHERS : FOR_FDATA))
        return true;
    if (!statement_prepare(reader->store, part->sql, &statement, error))
        return false;
    sqlite3_bind_int64(statement, 1, run);
    int status;
    while ((status = sqlite3_step(statement)) == SQLITE_ROW)
        if (part->read)
            part->read(reader, statement);
    if (status != SQLITE_DONE)
        return store_fail(reader->store, error);
    return !reader->broken ||
           fail(error, "the run refers to rows that are missing: see `profdb verify`");
}

struct profile *store_read_run(struct store *store, int64_t run, struct error *error)
{
    AUTO(reader) reader = {.store = store, .profile = profile_new()};
    if (sqlite3_create_function(store->db, "take_edge", -1, SQLITE_UTF8 | SQLITE_DIRECTONLY,
                                &reader, NULL, take_fdata_edge, finish_taking) != SQLITE_OK) {
        store_fail(store, error);
        return NULL;
    }
    bool ok = statement_prepare(store, sql_read_function, &reader.function_by_id, error) &&
              statement_prepare(store, sql_read_span, &reader.span_by_id, error);
    for (size_t i = 0; ok && i < COUNT_OF(parts); i++)
        ok = read_part(&reader, &parts[i], run, error);
    return ok ? profile_take(&reader.profile) : NULL;
}

#include "store/identity.h"

#include "base/pipeline.h"
#include "base/utf8.h"
#include "embedded.h"
#include "profile/symbol.h"
#include "store/connection.h"

#include <xxhash.h>

enum { BATCH_SIZE = 512 };

/* Rows of one table, each known by a digest of what identifies it. */
struct registry {
    struct store *store;
    sqlite3_stmt *find, *insert;
    struct buffer identity;
};

static void registry_free(struct registry *registry)
{
    sqlite3_finalize(registry->find);
    sqlite3_finalize(registry->insert);
    buffer_free(&registry->identity);
}

static bool registry_open(struct registry *registry, struct store *store, const char *find,
                          const char *insert, struct error *error)
{
    registry->store = store;
    return statement_prepare(store, find, &registry->find, error) &&
           statement_prepare(store, insert, &registry->insert, error);
}

/* Digests are taken of text, so that they are the same on every machine. */
static void add_part(struct buffer *identity, const char *part)
{
    buffer_add(identity, part);
    buffer_add_byte(identity, '\0');
}

static void add_span(struct buffer *identity, const struct profile *profile, uint32_t span)
{
    const struct span_key *key = &profile->spans.items[span].key;
    const uint32_t numbers[] = {key->line,       key->column, key->end_line,
                                key->end_column, key->offset, key->length};
    add_part(identity, profile_string(profile, key->file));
    for (size_t i = 0; span && i < COUNT_OF(numbers); i++) {
        buffer_add_decimal(identity, numbers[i]);
        buffer_add_byte(identity, ' ');
    }
}

static struct value take_digest(struct buffer *identity)
{
    uint64_t digest = XXH3_64bits(identity->data, identity->size);
    identity->size = 0;
    return value_integer((int64_t)digest);
}

/* The id is 0 if there is no such row. */
static bool find(struct registry *registry, struct value digest, int64_t *id, struct error *error)
{
    statement_bind(registry->find, 1, digest);
    *id = sqlite3_step(registry->find) == SQLITE_ROW ? sqlite3_column_int64(registry->find, 0) : 0;
    return sqlite3_reset(registry->find) == SQLITE_OK || store_fail(registry->store, error);
}

static bool insert(struct registry *registry, const struct value *row, int64_t *id,
                   struct error *error)
{
    for (int i = 0; i < sqlite3_bind_parameter_count(registry->insert); i++)
        statement_bind(registry->insert, i + 1, row[i]);
    sqlite3_step(registry->insert);
    *id = sqlite3_last_insert_rowid(registry->store->db);
    return sqlite3_reset(registry->insert) == SQLITE_OK || store_fail(registry->store, error);
}

static struct value unless_zero(int64_t number)
{
    return number ? value_integer(number) : value_null();
}

static bool identify_span(struct registry *registry, const struct profile *profile, uint32_t span,
                          int64_t *id, struct error *error)
{
    const struct span_key *key = &profile->spans.items[span].key;
    add_span(&registry->identity, profile, span);
    const struct value row[] = {take_digest(&registry->identity),
                                value_text(profile_string(profile, key->file)),
                                unless_zero(key->line),
                                unless_zero(key->column),
                                unless_zero(key->end_line),
                                unless_zero(key->end_column),
                                key->length ? value_integer(key->offset) : value_null(),
                                unless_zero(key->length)};
    return find(registry, row[0], id, error) && (*id || insert(registry, row, id, error));
}

/* A function that the warehouse lacks. Most have been there since the first night. */
struct newcomer {
    uint32_t function;
    struct value digest;
};

/* Demangling takes as long as inserting, so batches of newcomers are named on all cores. */
struct naming {
    struct registry *registry;
    const struct profile *profile;
    struct identities *identities;
    VECTOR(struct newcomer) newcomers;
    size_t taken;
    struct error *error;
};

struct named_batch {
    const struct newcomer *first;
    size_t count;
    struct buffer names[BATCH_SIZE], stable_names[BATCH_SIZE];
};

static bool find_function(struct naming *naming, uint32_t function)
{
    const struct profile *profile = naming->profile;
    const struct function_key *key = &profile->functions.items[function].key;
    struct buffer *identity = &naming->registry->identity;
    int64_t *id = &naming->identities->functions[function];
    buffer_add_decimal(identity, key->kind);
    add_part(identity, profile_symbol(profile, function).data);
    add_part(identity, profile_string(profile, key->module));
    add_span(identity, profile, key->span);
    struct value digest = take_digest(identity);
    if (!find(naming->registry, digest, id, naming->error))
        return false;
    if (!*id)
        vector_push(&naming->newcomers, (struct newcomer){function, digest});
    return true;
}

static bool take_batch(void *context, void *job)
{
    struct naming *naming = context;
    struct named_batch *batch = job;
    size_t left = naming->newcomers.count - naming->taken;
    batch->first = naming->newcomers.items + naming->taken;
    naming->taken += batch->count = left < BATCH_SIZE ? left : BATCH_SIZE;
    return left;
}

static void name_batch(void *context, void *job)
{
    const struct naming *naming = context;
    struct named_batch *batch = job;
    for (size_t i = 0; i < batch->count; i++)
        function_names(naming->profile, batch->first[i].function, &batch->names[i],
                       &batch->stable_names[i]);
}

static bool insert_function(struct naming *naming, struct newcomer newcomer, const char *name,
                            const char *stable_name)
{
    const struct profile *profile = naming->profile;
    const struct function_key *key = &profile->functions.items[newcomer.function].key;
    const struct span_key *span = &profile->spans.items[key->span].key;
    const char *module = profile_string(profile, key->module);
    struct text symbol = profile_symbol(profile, newcomer.function);
    add_part(&naming->registry->identity, stable_name);
    add_part(&naming->registry->identity, module);
    const struct value row[] = {newcomer.digest,
                                take_digest(&naming->registry->identity),
                                value_text(symbol.data),
                                value_text(name),
                                value_text(strcmp(name, stable_name) ? stable_name : NULL),
                                value_text(module),
                                value_text(profile_string(profile, span->file)),
                                unless_zero(span->line),
                                unless_zero(naming->identities->spans[key->span]),
                                value_integer(key->kind),
                                utf8_is_valid(symbol) ? value_null() : value_blob(symbol)};
    return insert(naming->registry, row, &naming->identities->functions[newcomer.function],
                  naming->error);
}

static bool insert_batch(void *context, void *job)
{
    struct named_batch *batch = job;
    for (size_t i = 0; i < batch->count; i++)
        if (!insert_function(context, batch->first[i], buffer_string(&batch->names[i]),
                             buffer_string(&batch->stable_names[i])))
            return false;
    return true;
}

static void release_batch(void *job)
{
    struct named_batch *batch = job;
    for (size_t i = 0; i < BATCH_SIZE; i++) {
        buffer_free(&batch->names[i]);
        buffer_free(&batch->stable_names[i]);
    }
}

static bool identify_functions(struct naming naming)
{
    bool ok = true;
    for (uint32_t function = 1; ok && function < naming.profile->functions.count; function++)
        ok = find_function(&naming, function);
    if (ok && naming.newcomers.count)
        ok = pipeline_run((struct pipeline){&naming, sizeof(struct named_batch), take_batch,
                                            name_batch, insert_batch, release_batch});
    free(naming.newcomers.items);
    return ok;
}

bool store_identify(struct store *store, const struct profile *profile,
                    struct identities *identities, struct error *error)
{
    AUTO(registry) spans = {0};
    AUTO(registry) functions = {0};
    identities->spans = allocate(profile->spans.count, sizeof(int64_t));
    identities->functions = allocate(profile->functions.count, sizeof(int64_t));
    bool ok = registry_open(&spans, store, sql_write_find_span, sql_write_span, error) &&
              registry_open(&functions, store, sql_write_find_function, sql_write_function, error);
    for (uint32_t span = 1; ok && span < profile->spans.count; span++)
        ok = identify_span(&spans, profile, span, &identities->spans[span], error);
    return ok &&
           identify_functions((struct naming){&functions, profile, identities, .error = error});
}

void identities_free(struct identities *identities)
{
    free(identities->spans);
    free(identities->functions);
}

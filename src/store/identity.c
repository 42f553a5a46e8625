#include "store/identity.h"

#include "base/json.h"
#include "base/utf8.h"
#include "embedded.h"
#include "profile/symbol.h"
#include "store/bulk.h"
#include "store/connection.h"

/* A table whose rows are each known by a digest of what identifies them. */
struct registry {
    const char *find, *last_id, *insert;
    void (*add_identity)(struct buffer *identity, const struct profile *profile, uint32_t item);
    void (*describe)(const void *newcomers, uint32_t item, struct rows *row);
};

/* The items of a profile that a table lacks. Most have been there since the first night. */
struct newcomers {
    const struct profile *profile;
    const struct identities *identities;
    int64_t *digests; /* of all items */
    VECTOR(uint32_t) list;
};

static void newcomers_free(struct newcomers *newcomers)
{
    free(newcomers->digests);
    free(newcomers->list.items);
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

static void add_function(struct buffer *identity, const struct profile *profile, uint32_t function)
{
    const struct function_key *key = &profile->functions.items[function].key;
    buffer_add_decimal(identity, key->kind);
    add_part(identity, profile_symbol(profile, function).data);
    add_part(identity, profile_string(profile, key->module));
    add_span(identity, profile, key->span);
}

static struct value unless_zero(int64_t number)
{
    return number ? value_integer(number) : value_null();
}

static void describe_span(const void *context, uint32_t span, struct rows *row)
{
    const struct newcomers *newcomers = context;
    const struct span_key *key = &newcomers->profile->spans.items[span].key;
    rows_add(row, value_integer(newcomers->identities->spans[span]));
    rows_add(row, value_integer(newcomers->digests[span]));
    rows_add(row, value_text(profile_string(newcomers->profile, key->file)));
    rows_add(row, unless_zero(key->line));
    rows_add(row, unless_zero(key->column));
    rows_add(row, unless_zero(key->end_line));
    rows_add(row, unless_zero(key->end_column));
    rows_add(row, key->length ? value_integer(key->offset) : value_null());
    rows_add(row, unless_zero(key->length));
}

static void describe_names(const struct profile *profile, uint32_t function, const char *module,
                           struct rows *row)
{
    AUTO(buffer) name = {0};
    AUTO(buffer) stable = {0};
    function_names(profile, function, &name, &stable);
    rows_add(row, value_text(buffer_string(&name)));
    rows_add(row, value_text(text_equal(buffer_text(&name), buffer_text(&stable))
                                 ? NULL
                                 : buffer_string(&stable)));
    rows_add(row, value_integer(
                      stable_key_of(buffer_text(&name), buffer_text(&stable),
                                    profile->header.traits.modules_are_binaries ? NULL : module)));
}

static void describe_function(const void *context, uint32_t function, struct rows *row)
{
    const struct newcomers *newcomers = context;
    const struct profile *profile = newcomers->profile;
    const struct function_key *key = &profile->functions.items[function].key;
    const struct span_key *span = &profile->spans.items[key->span].key;
    const char *module = profile_string(profile, key->module);
    struct text symbol = profile_symbol(profile, function);
    rows_add(row, value_integer(newcomers->identities->functions[function]));
    rows_add(row, value_integer(newcomers->digests[function]));
    rows_add(row, value_text(symbol.data));
    describe_names(profile, function, module, row);
    rows_add(row, value_text(module));
    rows_add(row, value_text(profile_string(profile, span->file)));
    rows_add(row, unless_zero(span->line));
    rows_add(row, unless_zero(newcomers->identities->spans[key->span]));
    rows_add(row, value_integer(key->kind));
    rows_add(row, utf8_is_valid(symbol) ? value_null() : value_blob(symbol));
}

static const struct registry spans = {sql_write_find_span, sql_write_last_span, sql_write_spans,
                                      add_span, describe_span};
static const struct registry functions = {sql_write_find_function, sql_write_last_function,
                                          sql_write_functions, add_function, describe_function};

/* Fills in the ids of items 1 to `count` - 1. */
static bool identify(struct store *store, const struct registry *registry,
                     struct newcomers *newcomers, int64_t *ids, size_t count, struct error *error)
{
    AUTO_STATEMENT *find = NULL;
    AUTO(rows) last = {0};
    AUTO(buffer) identity = {0};
    if (!statement_prepare(store, registry->find, &find, error) ||
        !store_query(store, registry->last_id, NULL, &last, error))
        return false;
    int64_t last_id = rows_integer(&last, 0, "id");
    bool has_rows = last_id;
    newcomers->digests = allocate(count, sizeof *newcomers->digests);
    for (uint32_t item = 1; item < count; item++, identity.size = 0) {
        registry->add_identity(&identity, newcomers->profile, item);
        sqlite3_bind_int64(find, 1,
                           newcomers->digests[item] = (int64_t)text_digest(buffer_text(&identity)));
        bool is_known = has_rows && sqlite3_step(find) == SQLITE_ROW;
        ids[item] = is_known ? sqlite3_column_int64(find, 0) : ++last_id;
        if (sqlite3_reset(find) != SQLITE_OK)
            return store_fail(store, error);
        if (!is_known)
            vector_push(&newcomers->list, item);
    }
    return store_insert(store,
                        (struct bulk){registry->insert, newcomers->list.count,
                                      newcomers->list.items, registry->describe, newcomers},
                        error);
}

bool store_identify(struct store *store, const struct profile *profile,
                    struct identities *identities, struct error *error)
{
    AUTO(newcomers) new_spans = {profile, identities};
    AUTO(newcomers) new_functions = {profile, identities};
    identities->spans = allocate(profile->spans.count, sizeof(int64_t));
    identities->functions = allocate(profile->functions.count, sizeof(int64_t));
    return identify(store, &spans, &new_spans, identities->spans, profile->spans.count, error) &&
           identify(store, &functions, &new_functions, identities->functions,
                    profile->functions.count, error);
}

bool store_find_identities(struct store *store, const struct profile *profile,
                           struct identities *identities, struct error *error)
{
    AUTO_STATEMENT *find = NULL;
    AUTO(buffer) identity = {0};
    identities->functions = allocate(profile->functions.count, sizeof(int64_t));
    if (!statement_prepare(store, functions.find, &find, error))
        return false;
    for (uint32_t function = 1; function < profile->functions.count;
         function++, identity.size = 0) {
        add_function(&identity, profile, function);
        sqlite3_bind_int64(find, 1, (int64_t)text_digest(buffer_text(&identity)));
        if (sqlite3_step(find) == SQLITE_ROW)
            identities->functions[function] = sqlite3_column_int64(find, 0);
        if (sqlite3_reset(find) != SQLITE_OK)
            return store_fail(store, error);
    }
    return true;
}

static void take_key(void *keys, const struct value *row)
{
    ((int64_t *)keys)[row[0].integer] = row[1].integer;
}

bool store_find_keys(struct store *store, const struct profile *profile,
                     struct identities *identities, struct error *error)
{
    AUTO(buffer) ids = {0};
    for (size_t function = 0; function < profile->functions.count; function++)
        json_push(&ids, value_integer(identities->functions[function]));
    identities->keys = allocate(profile->functions.count, sizeof(int64_t));
    return store_visit(store, sql_write_keys, PARAMETERS({"ids", json_pushed(&ids)}),
                       (struct row_visitor){take_key, identities->keys}, error);
}

void identities_free(struct identities *identities)
{
    free(identities->keys);
    free(identities->spans);
    free(identities->functions);
}

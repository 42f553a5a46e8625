#include "store/statements.h"

#include "store/connection.h"

static struct prepared *place_of(struct statements *statements, uint64_t digest)
{
    return &statements->kept[digest % COUNT_OF(statements->kept)];
}

int statements_take(struct statements *statements, sqlite3 *db, const char *script,
                    struct prepared *prepared)
{
    uint64_t digest = text_digest(text_of(script));
    struct prepared *kept = place_of(statements, digest);
    if (kept->statement && kept->digest == digest) {
        *prepared = *kept;
        kept->statement = NULL;
        return SQLITE_OK;
    }
    const char *rest = script;
    int status = sqlite3_prepare_v2(db, script, -1, &prepared->statement, &rest);
    prepared->length = (size_t)(rest - script);
    prepared->digest = digest;
    return status;
}

/* One without parameters is seldom run twice, and a PRAGMA may do its work when it is prepared. */
void statements_give_back(struct statements *statements, struct prepared prepared)
{
    if (!sqlite3_bind_parameter_count(prepared.statement)) {
        sqlite3_finalize(prepared.statement);
        return;
    }
    struct prepared *kept = place_of(statements, prepared.digest);
    sqlite3_reset(prepared.statement);
    sqlite3_clear_bindings(prepared.statement);
    sqlite3_finalize(kept->statement);
    *kept = prepared;
}

void statements_free(struct statements *statements)
{
    for (size_t i = 0; i < COUNT_OF(statements->kept); i++)
        sqlite3_finalize(statements->kept[i].statement);
    *statements = (struct statements){0};
}

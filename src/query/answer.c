#include "query/answer.h"

#include "base/fatal.h"

struct answer_table *answer_add(struct answer *answer, const char *name)
{
    if (answer->table_count == MOST_TABLES)
        fatal("internal error: an answer has no room for the table '%s'", name);
    answer->tables[answer->table_count].name = name;
    return &answer->tables[answer->table_count++];
}

struct answer_table *answer_table(struct answer *answer, const char *name)
{
    for (size_t i = 0; i < answer->table_count; i++)
        if (!strcmp(answer->tables[i].name, name))
            return &answer->tables[i];
    fatal("internal error: an answer has no table '%s'", name);
}

void answer_free(struct answer *answer)
{
    for (size_t i = 0; i < answer->table_count; i++)
        rows_free(&answer->tables[i].rows);
    if (answer->comparison)
        answer->free_comparison(answer->comparison);
    free(answer->comparison);
    *answer = (struct answer){0};
}

static void keep(struct answer_table *table, int64_t limit, void (*cut)(struct rows *, size_t))
{
    size_t count = rows_count(&table->rows);
    cut(&table->rows, limit ? (size_t)limit : count);
    table->left_out += count - rows_count(&table->rows);
}

void answer_keep_first(struct answer_table *table, int64_t limit)
{
    keep(table, limit, rows_truncate);
}

void answer_keep_last(struct answer_table *table, int64_t limit)
{
    keep(table, limit, rows_keep_last);
}

#include "base/input.h"
#include "cli/command.h"
#include "cli/print.h"

#include <errno.h>

static struct {
    bool write;
    const char *file;
    struct words parameters;
} settings;

static const struct option_spec options[] = {
    {"file", "F", "read the SQL from F, or with - from standard input", .text = &settings.file},
    {"param", "K=V",
     "give :K the value V, as a number if it is written as one and not in single quotes",
     .pairs = &settings.parameters},
    {"write", NULL,
     "allow changes; all the statements are one transaction, unless the first is BEGIN, PRAGMA or "
     "VACUUM",
     .flag = &settings.write},
    {0},
};

/* A number only if it is plainly one: 007 and 1e5 stay text, and so does '1.10' in its quotes. */
static struct value parse_value(struct arena *arena, const char *text)
{
    struct text digits = text_of(text), quoted = digits;
    if (text_skip(&quoted, "'") && text_drop(&quoted, "'"))
        return value_text(arena_copy(arena, quoted.data, quoted.size));
    text_skip(&digits, "-");
    struct text whole = text_take_while(&digits, DIGITS);
    if (!whole.size || (whole.size > 1 && whole.data[0] == '0'))
        return value_text(text);
    errno = 0;
    if (!digits.size) {
        int64_t integer = strtoll(text, NULL, 10);
        return errno ? value_text(text) : value_integer(integer);
    }
    bool is_decimal = text_skip(&digits, ".") && text_only(digits, DIGITS);
    return is_decimal ? value_real(strtod(text, NULL)) : value_text(text);
}

static struct parameter *collect_parameters(struct arena *arena)
{
    size_t count = settings.parameters.list.count;
    struct parameter *parameters = arena_allocate(arena, (count + 1) * sizeof *parameters);
    for (size_t i = 0; i < count; i++) {
        struct text value = text_of(settings.parameters.list.items[i]),
                    name = text_take_until(&value, "=");
        text_skip(&name, ":");
        parameters[count - 1 - i] = (struct parameter){arena_copy(arena, name.data, name.size),
                                                       parse_value(arena, value.data)};
    }
    return parameters;
}

/* One statement's result. A table has to be whole before its columns can be measured. */
struct result {
    struct session *session;
    struct row_printer printer;
    struct rows table;
    size_t received;
};

static void result_free(struct result *result)
{
    rows_free(&result->table);
}

static bool receive(void *context, struct rows *batch, bool is_last)
{
    struct result *result = context;
    struct session *session = result->session;
    size_t room = session_limit(session, SIZE_MAX) - result->received;
    rows_truncate(batch, room);
    result->received += rows_count(batch);
    is_last |= rows_count(batch) == room;

    if (session_prints_for_people(session))
        rows_append(&result->table, batch);
    else
        print_batch(&result->printer, batch, is_last);
    if (!is_last)
        return true;
    if (session_prints_for_people(session))
        print_rows(session, &result->table, NULL);
    result_free(result);
    *result = (struct result){session, .printer.format = (enum format)session->format};
    return false;
}

static const char *read_script(struct session *session)
{
    AUTO(input) input = {0};
    struct receipt receipt = {0};
    struct text script;
    if (input_open(&input, settings.file, &receipt) && input_whole(&input, &script))
        return arena_copy(&session->arena, script.data, script.size);
    session->error = input.error;
    fail_in(&session->error, settings.file);
    return NULL;
}

/* Says where a faulty statement is, unless the whole of the SQL is one line of the command. */
static bool fail_in_script(struct error *error, const char *sql)
{
    if (settings.file && error->line)
        return fail_in(error, settings.file);
    if (!strchr(sql, '\n'))
        error->line = 0;
    return false;
}

static bool run(struct session *session)
{
    if (!settings.file == !session->operands.list.count)
        return session_misuse(session, "sql needs either QUERY or --file");
    const char *sql = settings.file ? read_script(session) : session_operand(session, 0, NULL);
    AUTO(result) result = {session, .printer.format = (enum format)session->format};
    /* In a file, such as those of queries/, a parameter that is left out takes its default. */
    struct row_sink sink = {receive, &result, .strict = !settings.file};
    if (!sql || !session_open(session, settings.write ? STORE_WRITE : STORE_READ))
        return false;
    /* VACUUM, and a change of journal mode, cannot run inside a transaction. */
    const char *start = text_trim_start(text_of(sql)).data;
    if ((!strncasecmp(start, "VACUUM", strlen("VACUUM")) ||
         !strncasecmp(start, "PRAGMA", strlen("PRAGMA")) ||
         !strncasecmp(start, "BEGIN", strlen("BEGIN"))) &&
        !session_finish(session))
        return false;
    if (!store_stream(session->store, sql, collect_parameters(&session->arena), sink,
                      &session->error))
        return fail_in_script(&session->error, sql);
    return session_finish(session);
}

const struct command sql_command = {
    .name = "sql",
    .operands = "QUERY",
    .summary = "Run any SQL on the warehouse",
    .details =
        "Start from the views function_costs, ranking, call_graph, hot_blocks, hot_edges and\n"
        "deltas. `profdb sql 'SELECT sql FROM sqlite_schema' --format csv` describes every "
        "column.\n",
    .examples =
        "profdb sql 'SELECT run, function, self FROM ranking WHERE rank = 1'\n"
        "profdb sql 'SELECT caller, calls FROM call_graph WHERE callee = :f' --param f=main\n"
        "profdb sql --file question.sql --format json\n",
    .most_operands = 1,
    .shared = WITH_FORMAT | WITH_LIMIT,
    .options = options,
    .run = run,
};

/* REGEXP, median and percentile. They allocate through SQLite, which reports a lack of memory. */
#include "compare/model/statistics.h"
#include "sqlext/functions.h"

#include <math.h>

#define PCRE2_CODE_UNIT_WIDTH 8
#include <pcre2.h>

static void fail_to_match(sqlite3_context *call, int code)
{
    PCRE2_UCHAR cause[256];
    char message[sizeof cause + sizeof "REGEXP: "];
    pcre2_get_error_message(code, cause, sizeof cause);
    sqlite3_snprintf(sizeof message, message, "REGEXP: %s", cause);
    sqlite3_result_error(call, message, -1);
}

static void match(sqlite3_context *call, const pcre2_code *expression, sqlite3_value *subject)
{
    const unsigned char *text = sqlite3_value_text(subject);
    pcre2_match_data *found = pcre2_match_data_create(1, NULL);
    int outcome =
        text && found
            ? pcre2_match(expression, text, (size_t)sqlite3_value_bytes(subject), 0, 0, found, NULL)
            : PCRE2_ERROR_NOMEMORY;
    pcre2_match_data_free(found);
    if (outcome >= 0 || outcome == PCRE2_ERROR_NOMATCH)
        sqlite3_result_int(call, outcome >= 0);
    else
        fail_to_match(call, outcome);
}

static void free_expression(void *expression)
{
    pcre2_code_free(expression);
}

/* `text REGEXP pattern` calls regexp(pattern, text). */
static void regexp(sqlite3_context *call, int count, sqlite3_value **arguments)
{
    (void)count;
    const unsigned char *pattern = sqlite3_value_text(arguments[0]);
    if (!pattern || sqlite3_value_type(arguments[1]) == SQLITE_NULL)
        return;
    pcre2_code *kept = sqlite3_get_auxdata(call, 0);
    int code;
    PCRE2_SIZE offset;
    pcre2_code *expression = kept
                                 ?: pcre2_compile(pattern, PCRE2_ZERO_TERMINATED,
                                                  PCRE2_MATCH_INVALID_UTF, &code, &offset, NULL);
    if (!expression) {
        fail_to_match(call, code);
        return;
    }
    match(call, expression, arguments[1]);
    if (!kept)
        sqlite3_set_auxdata(call, 0, expression, free_expression);
}

struct sample {
    double *values;
    size_t count, capacity;
    double percent;
};

/* NAN for what is not a number. */
static double number_of(sqlite3_value *value)
{
    int type = sqlite3_value_numeric_type(value);
    return type == SQLITE_INTEGER || type == SQLITE_FLOAT ? sqlite3_value_double(value) : NAN;
}

static bool make_room(struct sample *sample)
{
    if (sample->count < sample->capacity)
        return true;
    size_t capacity = 2 * sample->capacity + 64;
    double *values = sqlite3_realloc64(sample->values, capacity * sizeof *values);
    if (values)
        *sample = (struct sample){values, sample->count, capacity, sample->percent};
    return values;
}

static void add_to_sample(sqlite3_context *call, int count, sqlite3_value **arguments)
{
    struct sample *sample = sqlite3_aggregate_context(call, sizeof *sample);
    double value = number_of(arguments[0]), percent = count > 1 ? number_of(arguments[1]) : 50;
    if (!sample || !make_room(sample)) {
        sqlite3_result_error_nomem(call);
    } else if (!(percent >= 0 && percent <= 100) || (sample->count && percent != sample->percent)) {
        sqlite3_result_error(call, "percentile(x, p) takes one p, from 0 to 100", -1);
    } else if (isfinite(value)) {
        sample->values[sample->count++] = value;
        sample->percent = percent;
    } else if (sqlite3_value_type(arguments[0]) != SQLITE_NULL) {
        sqlite3_result_error(call, "median and percentile take finite numbers", -1);
    }
}

static void finish_sample(sqlite3_context *call)
{
    struct sample *sample = sqlite3_aggregate_context(call, 0);
    if (!sample)
        return;
    if (sample->count)
        sqlite3_result_double(call, percentile(sample->values, sample->count, sample->percent));
    sqlite3_free(sample->values);
}

int add_scalar_functions(sqlite3 *db)
{
    const int flags = SQLITE_UTF8 | SQLITE_DETERMINISTIC | SQLITE_INNOCUOUS;
    int status = sqlite3_create_function(db, "regexp", 2, flags, NULL, regexp, NULL, NULL);
    for (int arguments = 1; arguments <= 2 && status == SQLITE_OK; arguments++)
        status = sqlite3_create_function(db, arguments == 1 ? "median" : "percentile", arguments,
                                         flags, NULL, NULL, add_to_sample, finish_sample);
    return status;
}

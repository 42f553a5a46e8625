/* What one command works with: its shared options, its operands, its warehouse and its error. */
#pragma once

#include "cli/options.h"
#include "store/run.h"

enum { EXIT_ERROR = 1, EXIT_USAGE = 2, EXIT_REGRESSION = 3 };
enum { NO_LIMIT_GIVEN = -1, SCREENFUL = 25, SCREENFUL_OF_A_SECTION = 10 }; /* rows */
enum format { FORMAT_TABLE, FORMAT_CSV, FORMAT_JSON, FORMAT_MARKDOWN };

/* By enum format, and then NULL. */
extern const char *const format_names[];

struct session {
    const char *path, *series, *metric;
    int format;
    int64_t limit;
    bool wants_help;
    struct words operands;

    struct store *store;
    const char *unit; /* of the metric, once it is chosen */
    struct arena arena;
    struct error error;
    int status;
};

void session_free(struct session *session);

/* Fails with the exit status for wrong usage. */
PRINTF_LIKE(2, 3) bool session_misuse(struct session *session, const char *format, ...);

/* The same, for the error that is there already. */
static inline bool session_misused(struct session *session)
{
    session->status = EXIT_USAGE;
    return false;
}

static inline const char *session_operand(const struct session *session, size_t position,
                                          const char *otherwise)
{
    return position < session->operands.list.count ? session->operands.list.items[position]
                                                   : otherwise;
}

static inline bool session_prints_for_people(const struct session *session)
{
    return session->format == FORMAT_TABLE || session->format == FORMAT_MARKDOWN;
}

/* How many rows to print, given how many suit a screen. */
size_t session_limit(const struct session *session, size_t screenful);

bool session_open(struct session *session, enum store_access access);
void session_close(struct session *session);
bool session_query(struct session *session, const char *sql, const struct parameter *parameters,
                   struct rows *rows);
/* Commits, or ends a read. Do this before printing: a pager must not hold up the nightly ingest. */
bool session_finish(struct session *session);

/* Settles `metric` and `unit`: the one asked for, else the runs' own. Every run must have it. */
bool session_choose_metric(struct session *session, struct runs *runs);
/* Fails unless the runs have kept their blocks, edges and frames. */
bool session_require_detail(struct session *session, const struct runs *runs);
/* Fails if `path` is the warehouse itself. */
bool session_check_output(struct session *session, const char *path);
/* A few words for the runs, such as "nightly/2026-11-01" or "3 runs, a to c". */
const char *session_describe(struct session *session, const struct runs *runs);

#include "serve/http.h"

#include "base/json.h"
#include "serve/listener.h"
#include "serve/microhttpd.h"
#include "serve/routes.h"

#include <inttypes.h>

/* libmicrohttpd itself refuses a request whose address and headers pass MOST_HEAD_BYTES. */
enum { MOST_CONNECTIONS = 512, MOST_HEAD_BYTES = 64 << 10, IDLE_SECONDS = 30 };

/* A request that needs a worker. Its connection is suspended until the job ends. */
struct exchange {
    struct job job; /* first, so that its callback can find the rest */
    struct MHD_Connection *connection;
    struct question question;
    bool has_nul;
};

/* The cookie may be NULL. */
static enum MHD_Result respond(struct MHD_Connection *connection, unsigned status, const char *type,
                               struct text body, const char *cookie)
{
    const char *const headers[][2] = {
        {"Content-Type", type},
        {"Allow", "GET, HEAD"},
        {"Cache-Control", "no-store"},
        {"Content-Security-Policy", "frame-ancestors 'none'"},
        {"Cross-Origin-Resource-Policy", "same-origin"},
        {"Referrer-Policy", "no-referrer"},
        {"Set-Cookie", cookie},
        {"X-Content-Type-Options", "nosniff"},
    };
    struct MHD_Response *response =
        mhd.create_response_from_buffer(body.size, (void *)body.data, MHD_RESPMEM_MUST_COPY);
    if (!response)
        return MHD_NO;
    for (size_t i = 0; i < COUNT_OF(headers); i++)
        if (headers[i][1])
            mhd.add_response_header(response, headers[i][0], headers[i][1]);
    enum MHD_Result result = mhd.queue_response(connection, status, response);
    mhd.destroy_response(response);
    return result;
}

static enum MHD_Result refuse(struct MHD_Connection *connection, unsigned status, const char *why)
{
    return respond(connection, status, "text/plain; charset=utf-8", text_of(why), NULL);
}

static const char *header(struct MHD_Connection *connection, const char *name)
{
    return mhd.lookup_connection_value(connection, MHD_HEADER_KIND, name);
}

/* A browser logs each status of 400 as an error. To the page, which shows it, a refusal is an
 * answer. */
static enum MHD_Result refuse_question(struct MHD_Connection *connection, const char *why)
{
    AUTO(buffer) json = {0};
    if (!same_string(header(connection, "Profdb-Refusal"), "json"))
        return refuse(connection, MHD_HTTP_BAD_REQUEST, why);
    json_open(&json, NULL, '{');
    json_put(&json, "error", value_text(why));
    json_close(&json, '}');
    return respond(connection, MHD_HTTP_OK, "application/json", buffer_text(&json), NULL);
}

static enum MHD_Result respond_with_outcome(struct MHD_Connection *connection, struct job *job)
{
    AUTO(buffer) why = {0};
    struct buffer *output = &job->worker.output;
    switch (job->worker.outcome) {
    case WORK_DONE:
        return respond(connection, MHD_HTTP_OK, "application/json", buffer_text(output), NULL);
    case WORK_REFUSED:
        return refuse_question(connection, buffer_string(output));
    case WORK_TOO_SLOW:
        buffer_printf(&why, "stopped at the time limit of %g s", job->work.seconds);
        return refuse_question(connection, buffer_string(&why));
    default:
        buffer_printf(&why, "the request could not be answered: %s", buffer_string(output));
        return refuse(connection, MHD_HTTP_INTERNAL_SERVER_ERROR, buffer_string(&why));
    }
}

static enum MHD_Result take_argument(void *argument, enum MHD_ValueKind kind, const char *name,
                                     size_t name_size, const char *value, size_t value_size)
{
    (void)kind;
    struct exchange *exchange = argument;
    exchange->has_nul |= strlen(name) != name_size || text_of(value).size != value_size;
    if (strcmp(name, "token") != 0)
        vector_push(&exchange->question.arguments, (struct argument){name, value});
    return MHD_YES;
}

static int socket_of(struct MHD_Connection *connection)
{
    return mhd.get_connection_info(connection, MHD_CONNECTION_INFO_CONNECTION_FD)->connect_fd;
}

static void resume(struct job *job)
{
    mhd.resume_connection(((struct exchange *)job)->connection);
}

static enum MHD_Result ask(struct site *site, struct exchange *exchange, const char *path)
{
    struct MHD_Connection *connection = exchange->connection;
    exchange->question = (struct question){site->context, site->settings};
    mhd.get_connection_values_n(connection, MHD_GET_ARGUMENT_KIND, take_argument, exchange);
    if (exchange->has_nul)
        return refuse(connection, MHD_HTTP_BAD_REQUEST, "an option holds a NUL byte");
    if (!route_question(&exchange->question, path, &exchange->job.work))
        return refuse(connection, MHD_HTTP_NOT_FOUND, "there is no such page: start from /");
    exchange->job.client = socket_of(connection);
    exchange->job.on_end = resume;
    mhd.suspend_connection(connection);
    queue_add(&site->queue, &exchange->job);
    return MHD_YES;
}

/* A browser keeps one set of cookies for all ports of a host, so each server's has its own name. */
static void add_cookie_name(struct buffer *name, struct MHD_Connection *connection)
{
    buffer_printf(name, "profdb-%" PRIx64, text_digest(text_of(header(connection, "Host"))));
}

/* It takes as long however much of the token is right. */
static bool is_token(const struct site *site, const char *shown)
{
    if (text_of(shown).size != site->token.size)
        return false;
    int difference = 0;
    for (size_t i = 0; i < site->token.size; i++)
        difference |= shown[i] ^ site->token.data[i];
    return !difference;
}

static bool is_admitted(const struct site *site, struct MHD_Connection *connection)
{
    AUTO(buffer) name = {0};
    add_cookie_name(&name, connection);
    return site->settings->is_public ||
           is_token(site,
                    mhd.lookup_connection_value(connection, MHD_GET_ARGUMENT_KIND, "token")) ||
           is_token(site,
                    mhd.lookup_connection_value(connection, MHD_COOKIE_KIND, buffer_string(&name)));
}

/* With the page a browser gets the token as a cookie, which it shows from then on. */
static enum MHD_Result respond_with_page(struct site *site, struct MHD_Connection *connection)
{
    AUTO(buffer) cookie = {0};
    add_cookie_name(&cookie, connection);
    buffer_printf(&cookie, "=%s; HttpOnly; SameSite=Lax", buffer_string(&site->token));
    return respond(connection, MHD_HTTP_OK, "text/html; charset=utf-8", buffer_text(&site->page),
                   site->settings->is_public ? NULL : buffer_string(&cookie));
}

/* A status of 0 is none. */
struct objection {
    unsigned status;
    const char *why;
};

static struct objection find_objection(const struct site *site, struct MHD_Connection *connection,
                                       const char *method)
{
    if (!listener_is_named(site->settings, socket_of(connection), header(connection, "Host")))
        return (struct objection){MHD_HTTP_FORBIDDEN,
                                  "the request's Host is not this server's: to go by another name, "
                                  "start it with --host NAME"};
    if (!is_admitted(site, connection))
        return (struct objection){MHD_HTTP_FORBIDDEN,
                                  "this server is private: open the address that profdb serve "
                                  "printed, with its ?token="};
    if (strcmp(method, "GET") != 0 && strcmp(method, "HEAD") != 0)
        return (struct objection){MHD_HTTP_METHOD_NOT_ALLOWED,
                                  "the server is read-only: it takes only GET and HEAD"};
    if (header(connection, "Transfer-Encoding") ||
        !same_string(header(connection, "Content-Length") ?: "0", "0"))
        return (struct objection){MHD_HTTP_BAD_REQUEST, "a request cannot have a body"};
    return (struct objection){0};
}

/* Called once the headers have come, once the request is whole, and once its job has ended. */
static enum MHD_Result handle(void *argument, struct MHD_Connection *connection, const char *path,
                              const char *method, const char *version, const char *body,
                              size_t *body_size, /* NOLINT(readability-non-const-parameter) */
                              void **state)
{
    (void)version, (void)body, (void)body_size;
    struct site *site = argument;
    struct exchange *exchange = *state;
    if (!exchange) {
        struct objection objection = find_objection(site, connection, method);
        if (objection.status)
            return refuse(connection, objection.status, objection.why);
        *state = exchange = allocate(1, sizeof *exchange);
        exchange->connection = connection;
        return MHD_YES;
    }
    if (exchange->job.on_end)
        return respond_with_outcome(connection, &exchange->job);
    if (!strcmp(path, "/"))
        return respond_with_page(site, connection);
    return ask(site, exchange, path);
}

static void forget(void *unused, struct MHD_Connection *connection, void **state,
                   enum MHD_RequestTerminationCode reason)
{
    (void)unused, (void)connection, (void)reason;
    struct exchange *exchange = *state;
    if (!exchange)
        return;
    worker_free(&exchange->job.worker);
    free(exchange->question.arguments.items);
    free(exchange);
    *state = NULL;
}

struct MHD_Daemon *http_start(struct site *site, int listener)
{
    struct MHD_OptionItem options[] = {
        {MHD_OPTION_LISTEN_SOCKET, listener},
        {MHD_OPTION_CONNECTION_LIMIT, MOST_CONNECTIONS},
        {MHD_OPTION_CONNECTION_MEMORY_LIMIT, MOST_HEAD_BYTES},
        {MHD_OPTION_CONNECTION_TIMEOUT, IDLE_SECONDS},
        {MHD_OPTION_END},
    };
    return mhd.start_daemon(MHD_ALLOW_SUSPEND_RESUME, 0, NULL, NULL, handle, site, MHD_OPTION_ARRAY,
                            options, MHD_OPTION_NOTIFY_COMPLETED, forget, NULL, MHD_OPTION_END);
}

/* Starting the server, its one loop, and stopping it. Only its workers read the warehouse. */
#include "serve/serve.h"

#include "report/report.h"
#include "serve/http.h"
#include "serve/listener.h"
#include "serve/microhttpd.h"
#include "source/repository.h"
#include "source/text.h"
#include "store/store.h"

#include <errno.h>
#include <signal.h>
#include <sys/random.h>

enum { LONGEST_WAIT_MS = 1000, TOKEN_BYTES = 16 };

static volatile sig_atomic_t is_stopping;

static void stop(int signal_number)
{
    (void)signal_number;
    is_stopping = true;
}

/* A signal that comes just before a wait is noticed when that wait ends. */
static void take_signals(void)
{
    signal(SIGINT, stop);
    signal(SIGTERM, stop);
    signal(SIGPIPE, SIG_IGN);
    signal(SIGCHLD, SIG_DFL); /* if it were ignored, a worker's status would be lost */
}

static bool wait_for_events(struct MHD_Daemon *daemon, const struct queue *queue)
{
    fd_set readable, writable, failed;
    int highest = 0;
    FD_ZERO(&readable);
    FD_ZERO(&writable);
    FD_ZERO(&failed);
    mhd.get_fdset2(daemon, &readable, &writable, &failed, &highest, FD_SETSIZE);
    int for_queue = queue_watch(queue, &readable, &highest);
    MHD_UNSIGNED_LONG_LONG for_daemon, wait = for_queue < 0 ? LONGEST_WAIT_MS : (unsigned)for_queue;
    if (mhd.get_timeout(daemon, &for_daemon) == MHD_YES && for_daemon < wait)
        wait = for_daemon;
    struct timeval time = {(time_t)wait / 1000, (suseconds_t)wait % 1000 * 1000};
    return select(highest + 1, &readable, &writable, &failed, &time) >= 0 || errno == EINTR;
}

static bool run_until_stopped(struct MHD_Daemon *daemon, struct queue *queue, struct error *error)
{
    while (!is_stopping) {
        if (!wait_for_events(daemon, queue))
            return fail(error, "cannot wait for requests: %s", strerror(errno));
        mhd.run(daemon);
        queue_advance(queue);
        mhd.run(daemon); /* for the connections that this has resumed */
    }
    return true;
}

/* What would fail every request is better said at once. */
static bool check_inputs(struct context *context, const struct serve_settings *settings)
{
    AUTO(repository) repository = {0};
    AUTO_STORE *store = store_open(context, STORE_READ);
    return store &&
           (!settings->source || source_check_directory(settings->source, &context->error)) &&
           (!settings->repository || repository_open(&repository, context, settings->repository));
}

static bool make_token(struct buffer *token, struct error *error)
{
    unsigned char bytes[TOKEN_BYTES];
    if (getentropy(bytes, sizeof bytes) != 0)
        return fail(error, "cannot make a token: %s", strerror(errno));
    for (size_t i = 0; i < sizeof bytes; i++)
        buffer_printf(token, "%02x", bytes[i]);
    return true;
}

static void site_free(struct site *site)
{
    buffer_free(&site->token);
    buffer_free(&site->page);
}

bool serve(struct context *context, const struct serve_settings *settings)
{
    if (!microhttpd_load(&context->error))
        return false;
    AUTO(buffer) url = {0};
    AUTO(site) site = {context, settings, .queue = {context->warehouse}};
    if (!check_inputs(context, settings) ||
        (!settings->is_public && !make_token(&site.token, &context->error)))
        return false;
    int listener = listener_open(settings, &url, &context->error);
    if (listener < 0)
        return false;
    struct MHD_Daemon *daemon = http_start(&site, listener);
    if (!daemon)
        return fail(&context->error, "libmicrohttpd could not start");
    report_add_page(&site.page, NULL);
    if (site.token.size)
        buffer_printf(&url, "?token=%s", buffer_string(&site.token));
    take_signals();
    settings->on_listening(buffer_string(&url));
    bool ok = run_until_stopped(daemon, &site.queue, &context->error);
    queue_free(&site.queue); /* first, since a daemon cannot stop with suspended connections */
    mhd.stop_daemon(daemon);
    return ok;
}

/* From an HTTP request to a job in the queue, and from the job's outcome to a response. */
#pragma once

#include "serve/queue.h"
#include "serve/serve.h"

struct MHD_Daemon;

struct site {
    const struct context *context;
    const struct serve_settings *settings;
    struct buffer token; /* that a request must show; empty if the site is public */
    struct buffer page;
    struct queue queue;
};

/* The daemon has no thread, and owns the socket. The site must outlive it. NULL on failure. */
struct MHD_Daemon *http_start(struct site *site, int listener);

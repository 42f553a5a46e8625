/* The warehouse over HTTP, read-only. A build without libmicrohttpd refuses to start. */
#pragma once

#include "base/context.h"
#include "base/options.h"

struct serve_settings {
    const char *address;             /* to listen on */
    int64_t port;                    /* 0 for any that is free */
    struct words hosts;              /* more names that a request may call the server by */
    bool is_public;                  /* whether a request needs no token */
    const char *source, *repository; /* as in a request; may be NULL */
    double sql_seconds;
    int64_t sql_rows;
    /* Called once requests can be made. The address has the token in it. */
    void (*on_listening)(const char *url);
};

static inline void serve_settings_free(struct serve_settings *settings)
{
    words_free(&settings->hosts);
}

/* Returns true once SIGINT or SIGTERM has come. It forks, so no other thread may be running. */
bool serve(struct context *context, const struct serve_settings *settings);

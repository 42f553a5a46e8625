/* What each address answers with. Nothing here knows of HTTP, and all of it runs in a worker. */
#pragma once

#include "serve/serve.h"
#include "serve/worker.h"

struct argument {
    const char *name, *value; /* the value is NULL if there was no = */
};

/* What one request asks. The strings are the request's. */
struct question {
    const struct context *context; /* the server's */
    const struct serve_settings *settings;
    VECTOR(struct argument) arguments;

    const struct route *route;
    const char *name; /* what follows the route's own part of the path */
};

/* Fills in the work that answers with JSON. False if there is nothing at that path. */
bool route_question(struct question *question, const char *path, struct work *work);

/* The socket that the server listens on, and the names that are its own. */
#pragma once

#include "base/buffer.h"
#include "serve/serve.h"

/* Returns the socket and adds its address to `url`, or returns -1. */
int listener_open(const struct serve_settings *settings, struct buffer *url, struct error *error);

/* Whether a Host header that came on this connection names this server. Another site can point a
 * name of its own at this address, and its pages must not be able to read the warehouse that way.
 * The port is not looked at, since a tunnel changes it. */
bool listener_is_named(const struct serve_settings *settings, int connection, const char *host);

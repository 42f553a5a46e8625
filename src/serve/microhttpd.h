/*
 * libmicrohttpd, loaded only once the server starts.
 *
 * It brings GnuTLS and a dozen other libraries. Linked in the usual way, they would triple the time
 * that every other command takes to start.
 */
#pragma once

#include "base/error.h"

#include <microhttpd.h>

#define MICROHTTPD_FUNCTIONS(X)                                                                    \
    X(add_response_header);                                                                        \
    X(create_response_from_buffer);                                                                \
    X(destroy_response);                                                                           \
    X(get_connection_info);                                                                        \
    X(get_connection_values_n);                                                                    \
    X(get_fdset2);                                                                                 \
    X(get_timeout);                                                                                \
    X(lookup_connection_value);                                                                    \
    X(queue_response);                                                                             \
    X(resume_connection);                                                                          \
    X(run);                                                                                        \
    X(start_daemon);                                                                               \
    X(stop_daemon);                                                                                \
    X(suspend_connection)

/* mhd.run is MHD_run, and so on. */
extern struct microhttpd {
#define MEMBER(name) __typeof__(MHD_##name) *name
    MICROHTTPD_FUNCTIONS(MEMBER);
#undef MEMBER
} mhd;

bool microhttpd_load(struct error *error);

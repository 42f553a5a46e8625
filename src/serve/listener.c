#include "serve/listener.h"

#include <errno.h>
#include <netdb.h>
#include <sys/socket.h>
#include <unistd.h>

struct endpoint {
    char address[NI_MAXHOST], port[NI_MAXSERV];
};

/* Both are empty if the system cannot tell. */
static struct endpoint local_end(int descriptor)
{
    struct endpoint end = {0};
    struct sockaddr_storage address;
    socklen_t size = sizeof address;
    if (getsockname(descriptor, (struct sockaddr *)&address, &size) == 0)
        getnameinfo((struct sockaddr *)&address, size, end.address, sizeof end.address, end.port,
                    sizeof end.port, NI_NUMERICHOST | NI_NUMERICSERV);
    return end;
}

static int listen_at(const struct addrinfo *place)
{
    int listener = socket(place->ai_family, SOCK_STREAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0);
    if (listener < 0)
        return -1;
    if (setsockopt(listener, SOL_SOCKET, SO_REUSEADDR, &(int){1}, sizeof(int)) == 0 &&
        bind(listener, place->ai_addr, place->ai_addrlen) == 0 && listen(listener, SOMAXCONN) == 0)
        return listener;
    int cause = errno;
    close(listener);
    errno = cause;
    return -1;
}

static int open_socket(const struct serve_settings *settings, struct error *error)
{
    const struct addrinfo hints = {.ai_flags = AI_NUMERICHOST, .ai_socktype = SOCK_STREAM};
    struct addrinfo *place;
    char port[NI_MAXSERV];
    snprintf(port, sizeof port, "%lld", (long long)settings->port);
    if (settings->port > UINT16_MAX) {
        fail_usage(error, "--port takes a number from 0 to %d, not %s", UINT16_MAX, port);
        return -1;
    }
    if (getaddrinfo(settings->address, port, &hints, &place) != 0) {
        fail_usage(error, "--listen takes an IP address, not '%s'", settings->address);
        return -1;
    }
    int listener = listen_at(place);
    if (listener < 0)
        fail(error, "cannot listen on port %s of %s: %s%s", port, settings->address,
             strerror(errno),
             errno == EADDRINUSE ? ". Choose another with --port, or any free one with --port 0"
                                 : "");
    freeaddrinfo(place);
    return listener;
}

int listener_open(const struct serve_settings *settings, struct buffer *url, struct error *error)
{
    int listener = open_socket(settings, error);
    if (listener < 0)
        return -1;
    struct endpoint end = local_end(listener);
    buffer_printf(url, strchr(end.address, ':') ? "http://[%s]:%s/" : "http://%s:%s/", end.address,
                  end.port);
    return listener;
}

static bool is_name(struct text name, const char *own)
{
    return name.size && name.size == strlen(own) && !strncasecmp(name.data, own, name.size);
}

/* NAME, NAME:PORT or [ADDRESS]:PORT without its port. Anything else gives nothing. */
static struct text name_in(struct text host)
{
    struct text rest = host;
    text_drop_while(&rest, DIGITS);
    struct text name = text_drop(&rest, ":") ? rest : host;
    if (text_skip(&name, "[") && !text_drop(&name, "]"))
        return text_of(NULL);
    return name;
}

bool listener_is_named(const struct serve_settings *settings, int connection, const char *host)
{
    struct text name = name_in(text_of(host));
    struct endpoint end = local_end(connection);
    struct text address = text_of(end.address);
    char machine[NI_MAXHOST] = "";
    text_skip(&address, "::ffff:"); /* IPv4 on a socket of IPv6 */
    gethostname(machine, sizeof machine - 1);
    FOR_EACH (own, &settings->hosts.list)
        if (is_name(name, *own))
            return true;
    return is_name(name, address.data) || is_name(name, settings->address) ||
           is_name(name, "localhost") || is_name(name, "127.0.0.1") || is_name(name, machine);
}

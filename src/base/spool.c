#include "base/spool.h"

#include "base/memory.h"

#include <errno.h>
#include <limits.h>
#include <poll.h>
#include <sys/param.h>
#include <sys/stat.h>
#include <unistd.h>

enum patience { AT_ONCE = 0, UNTIL_DONE = -1 }; /* as poll takes it */

/* Returns how many bytes were taken, or -1. A pipe that has any room has it for PIPE_BUF bytes. */
static ssize_t send_bytes(const char *bytes, size_t size, enum patience patience)
{
    struct pollfd reader = {STDOUT_FILENO, POLLOUT};
    size_t sent = 0;
    while (sent < size && TEMP_FAILURE_RETRY(poll(&reader, 1, patience))) {
        ssize_t result =
            TEMP_FAILURE_RETRY(write(STDOUT_FILENO, bytes + sent, MIN(size - sent, PIPE_BUF)));
        if (result < 0)
            return -1;
        sent += (size_t)result;
    }
    return (ssize_t)sent;
}

static bool send_backlog(struct spool *spool, enum patience patience)
{
    char piece[PIPE_BUF];
    while (spool->start < spool->end) {
        size_t wanted = MIN((size_t)(spool->end - spool->start), sizeof piece);
        ssize_t size = pread(fileno(spool->backlog), piece, wanted, spool->start);
        ssize_t sent = size > 0 ? send_bytes(piece, (size_t)size, patience) : -1;
        if (sent <= 0)
            return sent == 0;
        spool->start += sent;
    }
    spool->start = spool->end = 0;
    return true;
}

static bool put_aside(struct spool *spool, const char *bytes, size_t size)
{
    spool->backlog = spool->backlog ?: tmpfile();
    if (!spool->backlog || pwrite(fileno(spool->backlog), bytes, size, spool->end) != (ssize_t)size)
        return false;
    spool->end += (off_t)size;
    return true;
}

static ssize_t write_spooled(void *cookie, const char *bytes, size_t size)
{
    struct spool *spool = cookie;
    if (!send_backlog(spool, AT_ONCE))
        return 0;
    ssize_t sent = spool->end ? 0 : send_bytes(bytes, size, AT_ONCE);
    if (sent < 0)
        return 0;
    size_t rest = size - (size_t)sent;
    /* With no room on the disk either, there is nothing for it but to wait. */
    bool ok = !rest || put_aside(spool, bytes + sent, rest) ||
              (send_backlog(spool, UNTIL_DONE) && send_bytes(bytes + sent, rest, UNTIL_DONE) >= 0);
    return ok ? (ssize_t)size : 0;
}

void spool_begin(struct spool *spool)
{
    struct stat status;
    *spool = (struct spool){0};
    if (fstat(STDOUT_FILENO, &status) != 0 ||
        !(S_ISFIFO(status.st_mode) || S_ISSOCK(status.st_mode)))
        return;
    fflush(stdout);
    spool->replaced = stdout;
    stdout = memory_check(fopencookie(spool, "w", (cookie_io_functions_t){.write = write_spooled}));
}

bool spool_finish(struct spool *spool, struct error *error)
{
    if (!spool->replaced)
        return true;
    bool ok = (fflush(stdout) == 0 && !ferror(stdout) && send_backlog(spool, UNTIL_DONE)) ||
              fail_errno(error, "standard output");
    fclose(stdout);
    stdout = spool->replaced;
    if (spool->backlog)
        fclose(spool->backlog);
    return ok;
}

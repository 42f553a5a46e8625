#include "store/lock.h"

#include <fcntl.h>
#include <unistd.h>

/* SQLite's file format fixes where the PENDING lock lies. */
enum { PENDING_BYTE = 0x40000000 };

bool store_find_writer(const char *path, pid_t *writer)
{
    struct flock lock = {.l_type = F_RDLCK, .l_start = PENDING_BYTE, .l_len = 1};
    int file = open(path, O_RDONLY | O_CLOEXEC);
    if (file < 0)
        return false;
    bool is_held = fcntl(file, F_GETLK, &lock) == 0 && lock.l_type != F_UNLCK;
    close(file);
    *writer = lock.l_pid;
    return is_held;
}

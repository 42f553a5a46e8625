#include "print/terminal.h"

#include "base/text.h"

#include <stdlib.h>
#include <sys/ioctl.h>
#include <unistd.h>

size_t terminal_width(void)
{
    int64_t columns;
    struct winsize size;
    if (text_to_count(text_of(getenv("COLUMNS")), &columns) && columns > 0)
        return (size_t)columns;
    if (ioctl(STDOUT_FILENO, TIOCGWINSZ, &size) == 0)
        return size.ws_col ?: 80;
    return SIZE_MAX;
}

const char *terminal_colour(const char *sequence)
{
    bool wanted = !text_of(getenv("NO_COLOR")).size && !same_string(getenv("TERM"), "dumb");
    return wanted && isatty(STDOUT_FILENO) ? sequence : "";
}

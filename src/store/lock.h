/* Looking at the locks on a warehouse without taking any. */
#pragma once

#include <stdbool.h>
#include <sys/types.h>

/* Whether another process is committing, or waiting for readers so that it can. `writer` is then
 * its id, or not above 0 if that is hidden. The caller must have no store open on the file: closing
 * any descriptor of a file drops all of the process's locks on it. */
bool store_find_writer(const char *path, pid_t *writer);

/* What goes to standard error: notes, errors and progress. Users' text stays text. */
#pragma once

#include "cli/command.h"

/* One line, after the program's name. */
PRINTF_LIKE(1, 2) void say(const char *format, ...);
/* One line, as it is. */
PRINTF_LIKE(1, 2) void say_plainly(const char *format, ...);
void say_error(struct cli *cli);

/* For the context of a struct cli. The bar appears on a terminal, once the work has taken long
 * enough to wonder about. */
void say_note(struct context *context, const char *line);
void say_progress(struct context *context, size_t bytes, size_t total);

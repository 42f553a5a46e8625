/* What standard output can show. */
#pragma once

#include <stddef.h>

/* $COLUMNS, else that of the terminal on standard output, else SIZE_MAX. */
size_t terminal_width(void);
/* The escape sequence, or "" if standard output should have no colour. */
const char *terminal_colour(const char *sequence);

#define COLOUR_BOLD "\033[1m"
#define COLOUR_RED "\033[1;31m"
#define COLOUR_GREEN "\033[32m"
#define COLOUR_YELLOW "\033[33m"
#define COLOUR_OFF "\033[0m"

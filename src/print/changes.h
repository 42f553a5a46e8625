/* The lasting changes of one series, for people. */
#pragma once

#include "print/print.h"

/* The newest `limit` of them. */
void print_changes(const struct printer *printer, struct answer *answer, size_t limit);

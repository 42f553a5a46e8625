/* A function's source on a terminal, coloured by cost. */
#pragma once

#include "print/print.h"

/* From the answer's tables `source` and `pieces`. */
void print_listing(const struct printer *printer, struct answer *answer);

/* The results of a comparison, for people. */
#pragma once

#include "compare/comparison.h"
#include "print/print.h"

/* Prints nothing if there are none. Of many, those that are unchanged are only counted. */
void print_results(const struct printer *printer, const struct comparison *comparison,
                   size_t limit);

/* The commits that touched the causes of a comparison, for people. */
#pragma once

#include "print/print.h"

/* As a table of its own, if there are any, with the `bisect` that tells several apart. */
void print_commits(const struct printer *printer, struct answer *answer);
/* As a Markdown list, under an item for their cause. */
void add_markdown_commits(struct buffer *text, struct answer *answer, const char *cause);

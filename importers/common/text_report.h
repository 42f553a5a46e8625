/* For reports that were printed for people, often amid a program's own output. */
#pragma once

#include "importers/common/record.h"

/* The whole input, which stays valid, and can still be read by line. */
bool report_whole(struct import *import, struct text *whole);
/* Makes `position`, in that whole, the next byte to read, and its line the one to blame. */
void report_seek(struct import *import, const char *position);
/* The next line that is not blank, without the blanks at its end. */
bool report_line(struct import *import, struct text *line);
/* Fails if this is really several lines, with carriage returns between them. */
bool report_check_line_end(struct import *import, struct text line);
/* For a form with no mark at its end: warns if the line just read has no newline. */
void report_doubt_end(struct import *import);

/* 12.5 or 12,5, as the locale had it. A percent sign may follow. */
bool report_decimal(struct text text, double *number);
/* 1234567 or 1,234,567. */
bool report_count(struct text text, int64_t *count);
/* A rule of dashes or equals signs. */
bool report_is_rule(struct text line);

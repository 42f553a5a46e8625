/* Numbers and names as people like to read them. */
#pragma once

#include "base/buffer.h"

/* 1.23G, 35.0 ms or 1.20 MB. A NULL unit is a count. */
void add_amount(struct buffer *buffer, double amount, const char *unit);
void add_percent(struct buffer *buffer, double percent, bool with_sign);
/* At most `width` bars, which several figures may share. They start at 0, so that noise looks as
 * small as it is. Returns the highest figure. */
double add_sparkline(struct buffer *buffer, const double *figures, size_t count, size_t width);

/* Fits a printable name into `width` columns, giving up what says least first. */
void add_shortened(struct buffer *buffer, struct text name, size_t width);
/* What tells a function from others of its name: " (file:line)", else " (module)", else nothing. */
void add_whereabouts(struct buffer *cell, const char *module, const char *file, uint32_t line);
/* Printable, and with nothing left in it that Markdown or HTML would act on. */
void add_markdown(struct buffer *buffer, struct text text);
/* The same for a string that is first shortened to `width` columns. */
void add_short_markdown(struct buffer *buffer, const char *string, size_t width);
/* Printable, and broken between words to fit the terminal. */
void add_wrapped(struct buffer *buffer, struct text text);

/* SWI-Prolog's profiler: what the readers of its three forms share. */
#pragma once

#include "importers/common/text_report.h"

#define SWIPL_JSON_MARKER "\"ticks_self\""

/* The predicate that is spelled module:name/arity, or as the table spells it. */
bool swipl_function(struct import *import, struct text symbol, uint32_t *function);

/* Keeps the clock, cpu or wall, if the text starts with one. Only newer versions name it. */
void swipl_note_clock(struct import *import, struct text text);

/* The term that profile_data/1 gives: where the next one starts, or NULL. */
const char *swipl_find_term(struct text text);
bool swipl_read_terms(struct import *import, struct text whole);
bool swipl_read_json(struct import *import, struct text whole);
/* Whether the text holds the heading of the table of show_profile/1. */
bool swipl_has_heading(struct text text);
bool swipl_read_tables(struct import *import);

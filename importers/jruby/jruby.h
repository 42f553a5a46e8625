/* JRuby's profiler: what the readers of its JSON and of its two tables share. */
#pragma once

#include "importers/common/text_report.h"

#define JRUBY_JSON_MARKER "\"thread_profiles\""

/* Of a method, or of a method under one caller. */
struct jruby_figures {
    double total, self; /* seconds */
    int64_t calls;
};

/* Each thread's time adds to the profile's. */
void jruby_add_thread(struct import *import, double seconds);
void jruby_add_method(struct import *import, uint32_t method, struct jruby_figures figures);
/* After the method itself. */
void jruby_add_caller(struct import *import, uint32_t caller, uint32_t method,
                      struct jruby_figures figures);

/* Whether the line is the heading of a graph or flat report. */
bool jruby_is_heading(struct text line, bool *is_graph);
bool jruby_read_text(struct import *import);
bool jruby_read_json(struct import *import, struct text whole);

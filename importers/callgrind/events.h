/* Callgrind's events, and the metrics that they become. */
#pragma once

#include "importers/importer.h"

struct event {
    uint32_t key;          /* its name, a string of the profile */
    uint32_t description;  /* the long name that an event: line gives it, or 0 */
    bool is_listed;        /* in an events: line */
    int64_t negative_line; /* the first with a cost below 0, or 0 */
    uint32_t metric;       /* set by events_record, if the event is kept */
};

struct events {
    TABLE(struct event) table;
    uint32_t first;        /* the name of the first that is listed */
    uint32_t calls_metric; /* set by events_record */
    bool counts_calls;     /* an event is that metric, so calls= lines must not add to it */
};

static inline bool event_is_kept(const struct event *event)
{
    return event->is_listed && !event->negative_line;
}

/* The event of that name, which is added if it is new. NULL past the limit of their number. */
struct event *events_find(struct events *events, struct import *import, struct text name);
/* Reads what follows "event:". */
bool events_describe(struct events *events, struct import *import, struct text line);
/* Adds the metrics, and ranks the profile by the first. */
bool events_record(struct events *events, struct import *import);

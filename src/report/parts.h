/* The parts that the page is drawn from. A new one is a function and a row in parts.c. */
#pragma once

#include "report/data.h"

enum part_subject {
    ABOUT_SUITE,
    ABOUT_SERIES,   /* around the runs; only a server has it */
    ABOUT_RUNS,     /* of one series */
    ABOUT_FUNCTION, /* each that is listed: a server lists one, and a report all that it holds */
};

struct part {
    const char *name;
    enum part_subject subject;
    bool (*add)(struct report_data *data);
    bool serves_all_metrics; /* so a report holds it once */
    bool needs_no_profile;
};

/* Ended by one without a name. */
extern const struct part report_parts[];

/* Among those about one series, whose query is prepared. */
static inline bool part_is_in_report(const struct part *part, const struct query *query)
{
    return part->subject >= ABOUT_RUNS && (query->metric || part->needs_no_profile);
}

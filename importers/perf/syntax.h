/*
 * The lines of `perf script`. A head opens each sample; its frames follow, leaf first, or without
 * -g one stands on the same line. With -F +srcline, a source line follows each frame.
 *
 *     [COMM] [[PID/]TID] [[CPU]] [MODE] [DATE] [TIME:] [PERIOD] EVENT: [DATA_ADDRESS SYMBOL
 * (OBJECT)] ADDRESS SYMBOL[+0xOFFSET] [(OBJECT)] FILE:LINE [(inlined)]
 *
 * Fields such as `insn` and `iregs` end the sample's last line, or after a stack get their own.
 *
 * All text points into the line that was parsed.
 */
#pragma once

#include "profile/profile.h"

#define PERF_RECORD_MARK "PERF_RECORD_"

struct perf_head {
    struct text thread;
    struct text event; /* without how it was sampled */
    struct text frame; /* empty if there is none on this line */
    int64_t period;    /* UNKNOWN if it was not printed */
    bool is_certain;   /* a head with neither a time nor a frame could be a program's output */
};

struct perf_frame {
    uint64_t address;
    struct text symbol, object; /* empty if unknown */
    bool inlined;
};

struct perf_source {
    struct text file;
    uint32_t line; /* 0 if unknown */
    bool inlined;
};

bool perf_parse_head(struct text line, struct perf_head *head);
bool perf_parse_frame(struct text line, struct perf_frame *frame);
/* A line of a stack is indented, or else only its object tells it from a program's output. */
bool perf_may_be_frame(struct text line);
bool perf_parse_source(struct text line, struct perf_source *source);

/* perf-map-agent writes a Java method and those inlined into it as one symbol, outer->inner. Takes
 * the innermost from the frame's symbol, unless only one method is left. */
bool perf_drop_inlined_method(struct perf_frame *frame, struct text *method);

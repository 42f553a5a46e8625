/*
 * A trace's own "samples" and "stackFrames", as Hermes writes them. They say what V8's samples and
 * nodes say, so they are put into a recording.
 */
#pragma once

#include "importers/v8/recording.h"

struct stack_frame {
    int64_t key;               /* its id */
    const struct json *object; /* which the document owns */
};

struct stack_frames {
    TABLE(struct stack_frame) by_id;
};

/* Adds the sample, but not its time. */
bool stack_frames_add_sample(struct import *import, const struct json *sample,
                             struct v8_recording *recording);
/* `object` is "stackFrames", or NULL. */
bool stack_frames_index(struct import *import, const struct json *object,
                        struct stack_frames *self);
/* Gives the recording the frames that its samples name, and their callers. */
bool stack_frames_describe(struct import *import, const struct stack_frames *self,
                           struct v8_recording *recording);
void stack_frames_free(struct stack_frames *self);

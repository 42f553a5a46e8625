/*
 * Telling how the inputs of an append stand to those that the run holds already.
 *
 * An input is known by its content after decompression. For its home, see home_of in files.h.
 */
#pragma once

#include "profile/input_file.h"
#include "profile/profile.h"

/* It borrows the inputs, and owns all else. A zeroed one holds nothing. */
struct held {
    VECTOR(struct held_input) list;
    struct arena arena;
};

enum standing {
    STANDING_NEW,
    STANDING_HELD,      /* the run has its content */
    STANDING_CHANGED,   /* the run has other bytes from its home */
    STANDING_CONTINUED, /* it starts with those bytes, and goes on */
};

struct held held_new(const struct input_files *inputs);
void held_free(struct held *held);

/* Sets the receipt's beginnings, before the input is read. The caller frees the result. */
struct fingerprint *held_watch(const struct held *held, const char *path, struct receipt *receipt);
/* For an input that has been read. Shards may be equal, so each held one stands for one home. */
enum standing held_judge(struct held *held, const char *path, const struct receipt *receipt);

/* How many of the held inputs have the content or the home of one of these. */
size_t held_count_related(const struct input_files *held, const struct input_files *inputs);

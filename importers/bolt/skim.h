/* A first look at a piece of fdata, which finds the lines that need no parsing. */
#pragma once

#include "base/input.h"
#include "profile/feed.h"

/* Reads all whole lines into the feed's sightings, and has its memo count those that it can. The
 * piece's line number stays as it was. */
void fdata_skim(struct input *piece, struct feed *feed);

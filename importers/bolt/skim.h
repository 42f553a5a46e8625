/* A first look at a piece of fdata, which finds the lines that need no parsing. */
#pragma once

#include "profile/feed.h"

/* Gives the feed a sighting for each line, looked up in its memo. If there is any line but a blank
 * one, a memory access or a plainly written branch, it gives none: the parser knows best. */
void fdata_skim(struct text piece, struct feed *feed);

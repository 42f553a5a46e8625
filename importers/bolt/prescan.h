/* A first look at a chunk of fdata, which finds the lines that need no parsing. */
#pragma once

#include "importers/bolt/fdata_chunk.h"

/* Gives the chunk a record of each line, looked up in its cache. If there is any line but a blank
 * one, a memory access or a plainly written branch, it gives none: the parser knows best. */
void fdata_prescan(struct text text, struct fdata_chunk *chunk);

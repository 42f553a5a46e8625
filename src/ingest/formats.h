/* The formats that can be ingested, for a front to list. */
#pragma once

#include "base/rows.h"

/* Fills empty rows with `format, holds, recorded_by`, in order of name. */
void formats_list(struct rows *formats);

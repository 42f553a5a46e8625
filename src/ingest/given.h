/* The results that are given beside a run's files, by --value and --work. */
#pragma once

#include "ingest/ingest.h"
#include "ingest/read_inputs.h"

/* Fails as wrong usage. */
bool given_check(const struct ingest_request *request, struct error *error);
/* They count as one more input, so that a retry is known by them as it is by the files' bytes.
 * Nothing is added if `held` has that input. */
bool given_add(const struct ingest_request *request, const struct input_files *held,
               struct reading *reading, struct error *error);

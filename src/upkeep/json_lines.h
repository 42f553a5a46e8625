/* A query's result as a file of JSON lines, compressed with zstd. */
#pragma once

#include "store/store.h"

/* The file appears whole or not at all, with its folders. A result without rows makes no file. */
bool write_json_lines(struct store *store, const char *sql, const struct parameter *parameters,
                      const char *folder, const char *name, struct error *error);

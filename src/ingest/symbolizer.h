/* --binary: naming the addresses of a profile that was saved without symbols. For one thread. */
#pragma once

#include "base/options.h"
#include "importers/importer.h"

/* It opens the binaries when it is first asked, and owns them and their names. */
struct symbolizer {
    struct symbol_source source; /* first, so that its function can find the rest */
    const struct words *paths;
    VECTOR(struct binary *) binaries;
};

struct symbolizer symbolizer_of(const struct words *paths);
void symbolizer_free(struct symbolizer *symbolizer);

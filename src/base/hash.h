/* xxHash, with the processor's widest vectors where the library can choose them as it runs. */
#pragma once

#ifdef HAVE_XXHASH_DISPATCH
#include <xxh_x86dispatch.h>
#else
#include <xxhash.h>
#endif

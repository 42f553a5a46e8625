#include "profile/format.h"

#include "base/text.h"

const char *const place_kind_names[] = {"source", "offsets", "blocks", NULL};

enum place_kind place_kind_named(const char *name)
{
    enum place_kind kind = PLACES_ARE_BLOCKS;
    while (kind > PLACES_IN_SOURCE && !same_string(place_kind_names[kind], name))
        kind--;
    return kind;
}

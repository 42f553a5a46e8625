#include "profile/units.h"

#include "base/memory.h"

#include <strings.h>

static const struct {
    const char *spellings, *base;
    int64_t factor;
} units[] = {
    {"nanosecond ns", "nanoseconds", 1},
    {"microsecond us μs µs", "nanoseconds", 1000},
    {"millisecond ms", "nanoseconds", 1000000},
    {"second sec s", "nanoseconds", 1000000000},
    {"minute min", "nanoseconds", 60000000000},
    {"hour hr", "nanoseconds", 3600000000000},
    {"byte b", "bytes", 1},
    {"kilobyte kbyte kb kib", "bytes", INT64_C(1) << 10},
    {"megabyte mbyte mb mib", "bytes", INT64_C(1) << 20},
    {"gigabyte gbyte gb gib", "bytes", INT64_C(1) << 30},
    {"terabyte tbyte tb tib", "bytes", INT64_C(1) << 40},
    {"petabyte pbyte pb pib", "bytes", INT64_C(1) << 50},
};

/* In any case of letters, and in the singular or the plural. */
static bool spells(struct text unit, struct text spelling)
{
    bool is_plural = spelling.size > 1 && unit.size == spelling.size + 1 &&
                     (text_ends(unit, "s") || text_ends(unit, "S"));
    return (is_plural || unit.size == spelling.size) &&
           !strncasecmp(unit.data, spelling.data, spelling.size);
}

struct base_unit base_unit_of(struct text unit)
{
    for (size_t i = 0; i < COUNT_OF(units); i++)
        for (struct text rest = text_of(units[i].spellings); rest.size;)
            if (spells(unit, text_take_word(&rest)))
                return (struct base_unit){text_of(units[i].base), units[i].factor};
    return (struct base_unit){unit.size ? unit : text_of("count"), 1};
}

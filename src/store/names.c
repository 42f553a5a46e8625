#include "store/names.h"

#include "base/bounds.h"
#include "base/timestamp.h"
#include "base/utf8.h"

#define RESERVED_CHARACTERS "/,&=~*?[@"

bool name_check(const char *what, const char *name, struct error *error)
{
    if (!strcmp(what, "series") && strlen(name) > LIMIT_SERIES_BYTES)
        return fail_usage(error, "the name of a series is longer than the limit of %d bytes",
                          LIMIT_SERIES_BYTES);
    if (name[0] && strcmp(name, "latest") != 0 && !strpbrk(name, RESERVED_CHARACTERS) &&
        !strstr(name, "..") && utf8_is_valid(text_of(name)))
        return true;
    return fail_usage(error,
                      "'%s' cannot name a %s: a name is UTF-8, is not empty or 'latest', and holds "
                      "none of / , & = ~ * ? [ @ or ..",
                      name, what);
}

void name_repair(char *name)
{
    for (struct text rest = text_of(name); rest.size;) {
        char *c = name + (rest.data - name);
        if (text_skip(&rest, "..")) {
            memmove(c, c + 1, rest.size + 2);
            rest.data--;
            *c = '_';
        } else if (utf8_take(&rest) < 0 || strchr(RESERVED_CHARACTERS, *c)) {
            *c = '_';
        }
    }
    if (!name[0] || !strcmp(name, "latest"))
        memcpy(name + strlen(name), "_", 2);
}

const char *default_run_name(struct arena *arena, const char *path)
{
    static const char *const endings[] = {
        ".zst",       ".gz",     ".txt",       ".json",     ".fdata",      ".yaml",
        ".yml",       ".prof",   ".term",      ".log",      ".pb",         ".pprof",
        ".callgrind", ".folded", ".dot",       ".proftext", ".cpuprofile", ".heapprofile",
        ".pstats",    ".jfr",    ".speedscope"};
    struct text name = text_of(path);
    if (text_is(name, "-") || (text_starts(name, "/dev/") && !text_starts(name, "/dev/shm/")) ||
        text_starts(name, "/proc/"))
        return NULL;
    text_drop_while(&name, "/");
    const char *slash = text_find_last(name, "/");
    name = slash ? text_between(slash + 1, text_end(name)) : name;
    for (size_t i = 0; i < COUNT_OF(endings); i++)
        if (name.size > strlen(endings[i]))
            text_drop(&name, endings[i]);
    if (!name.size || text_only(name, "."))
        return NULL;
    char *repaired = memcpy(arena_allocate(arena, name.size + 2), name.data, name.size);
    name_repair(repaired);
    return repaired;
}

const char *time_in_name(struct arena *arena, const char *name)
{
    struct text text = text_of(name);
    time_t time;
    return timestamp_take(&text, &time) ? arena_string(arena, timestamp_format(time).text) : NULL;
}

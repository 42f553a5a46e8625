#include "store/names.h"

#include "base/bounds.h"
#include "base/timestamp.h"
#include "base/utf8.h"

#include <ctype.h>
#include <fnmatch.h>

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
        ".zst",      ".gz",         ".xz",          ".bz2",    ".zip",       ".tgz",       ".tar",
        ".profraw",  ".txt",        ".json",        ".fdata",  ".yaml",      ".yml",       ".prof",
        ".term",     ".log",        ".pb",          ".pprof",  ".callgrind", ".folded",    ".dot",
        ".proftext", ".cpuprofile", ".heapprofile", ".pstats", ".jfr",       ".speedscope"};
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

/* After a time, a hyphen and digits are more often the number of a job or a process. */
static bool starts_zone(const char *name, const char *hyphen)
{
    bool has_colon = memchr(name, ':', (size_t)(hyphen - name));
    return !fnmatch("-[01][0-9]:[0-5][0-9]*", hyphen, 0) ||
           (has_colon && !fnmatch("-[01][0-9][03]0*", hyphen, 0) &&
            !isalnum((unsigned char)hyphen[strlen("-0500")]));
}

/* Here, or in UTC. */
static bool is_today(const char *date)
{
    time_t now = time(NULL);
    struct tm local;
    return text_starts(text_of(timestamp_format(now).text), date) ||
           (localtime_r(&now, &local) &&
            text_starts(text_of(timestamp_format(timegm(&local)).text), date));
}

const char *time_in_name(struct arena *arena, const char *name)
{
    const size_t date_size = strlen("2026-01-01");
    struct text text = text_of(name);
    const char *hyphen = text.size > date_size ? strchr(name + date_size, '-') : NULL;
    if (hyphen && !starts_zone(name, hyphen))
        text = text_between(name, hyphen);
    time_t taken;
    if (!timestamp_take(&text, &taken))
        return NULL;
    if (text.data == name + date_size && is_today(arena_copy(arena, name, date_size)))
        taken = time(NULL);
    return arena_string(arena, timestamp_format(taken).text);
}

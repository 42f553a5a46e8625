#include "ingest/held.h"

#include "base/files.h"
#include "base/sort.h"

#include <libgen.h>
#include <sys/param.h>

struct held_input {
    const struct receipt *receipt;
    const char *home;
    struct text packing;
    bool is_file;
    bool is_astray; /* its path is relative, and leads to no file from this working directory */
    const char *claimed_by; /* the home of the input that was found to be this one */
};

/* The endings that compression has given to a name, such as ".gz". */
static struct text packing_of(const char *path)
{
    struct text rest = text_of(path);
    while (text_drop(&rest, ".gz") || text_drop(&rest, ".zst") || text_drop(&rest, ".zstd"))
        continue;
    return text_of(text_end(rest));
}

static const char *home_of(struct arena *arena, const char *path)
{
    const char *slash = strrchr(path, '/');
    struct text name = text_between(slash ? slash + 1 : path, packing_of(path).data);
    const char *folder = dirname(arena_string(arena, path));
    AUTO_FREE char *resolved = realpath(folder, NULL);
    return arena_printf(arena, "%s/%.*s", resolved ?: folder, (int)name.size, name.data);
}

static bool same_content(const struct receipt *held, const struct receipt *offered)
{
    return same_fingerprint(&held->decoded, &offered->decoded) ||
           same_fingerprint(&held->on_disk, &offered->on_disk);
}

struct held held_new(const struct input_files *inputs)
{
    struct held held = {0};
    FOR_EACH (input, &inputs->list) {
        bool is_file = is_regular_file(input->path);
        vector_push(&held.list,
                    (struct held_input){&input->receipt, home_of(&held.arena, input->path),
                                        packing_of(input->path), is_file,
                                        .is_astray = !is_file && input->path[0] != '/'});
    }
    return held;
}

void held_free(struct held *held)
{
    free(held->list.items);
    arena_free(&held->arena);
}

/* An input that is astray may have been named from another directory, so its last name must do. */
static bool may_live_at(const struct held_input *input, const char *home)
{
    return input->is_astray ? !strcmp(strrchr(input->home, '/'), strrchr(home, '/'))
                            : !strcmp(input->home, home);
}

static bool has_home(const struct held *held, const char *home)
{
    FOR_EACH (input, &held->list)
        if (!strcmp(input->home, home))
            return true;
    return false;
}

struct fingerprint *held_watch(const struct held *held, const char *path, struct receipt *receipt)
{
    if (!held->list.count)
        return NULL;
    AUTO(arena) arena = {0};
    VECTOR(struct fingerprint) beginnings = {0};
    const char *home = home_of(&arena, path);
    FOR_EACH (input, &held->list)
        if (may_live_at(input, home))
            vector_push(&beginnings, input->receipt->decoded);
    receipt->beginnings = beginnings.items;
    receipt->beginning_count = beginnings.count;
    return beginnings.items;
}

enum standing held_judge(struct held *held, const char *path, const struct receipt *receipt)
{
    if (!held->list.count)
        return STANDING_NEW;
    const char *home = home_of(&held->arena, path);
    bool is_repeat = false, is_unchanged = false;
    FOR_EACH (input, &held->list) {
        if (!same_content(input->receipt, receipt))
            continue;
        if (!input->claimed_by) {
            input->claimed_by = home;
            return STANDING_HELD;
        }
        is_repeat |= !strcmp(input->claimed_by, home);
        is_unchanged |= !strcmp(input->home, home);
    }
    if (is_repeat)
        return STANDING_HELD;
    if (receipt->continues)
        return STANDING_CONTINUED;
    /* A pipe is expected to give other bytes each time. */
    return has_home(held, home) && !is_unchanged && is_regular_file(path) ? STANDING_CHANGED
                                                                          : STANDING_NEW;
}

static int compare_contents(const void *context, uint32_t a, uint32_t b)
{
    const struct held_input *list = context;
    return strcmp(list[a].receipt->decoded.digest, list[b].receipt->decoded.digest)
               ?: strcmp(list[a].home, list[b].home);
}

void held_warn_of_packed_copies(const struct input_files *inputs, struct profile *profile)
{
    AUTO(held) all = held_new(inputs);
    const struct held_input *list = all.list.items;
    AUTO_FREE uint32_t *order =
        sort_positions((struct ordering){all.list.count, list, .compare = compare_contents});
    for (size_t i = 1; i < all.list.count; i++) {
        uint32_t one = MIN(order[i - 1], order[i]), other = MAX(order[i - 1], order[i]);
        if (!compare_contents(list, one, other) &&
            !text_equal(list[one].packing, list[other].packing))
            profile_warn(profile, 0, "%s and %s have the same content, and both are counted",
                         inputs->list.items[one].path, inputs->list.items[other].path);
    }
}

static bool is_related(const struct held_input *old, const struct held *offered)
{
    FOR_EACH (input, &offered->list)
        if (same_content(old->receipt, input->receipt) ||
            (input->is_file && !strcmp(old->home, input->home)))
            return true;
    return false;
}

size_t held_count_related(const struct input_files *held, const struct input_files *inputs)
{
    if (!held->list.count)
        return 0;
    AUTO(held) old = held_new(held);
    AUTO(held) offered = held_new(inputs);
    size_t count = 0;
    FOR_EACH (input, &old.list)
        count += is_related(input, &offered);
    return count;
}

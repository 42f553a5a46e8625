#include "ingest/held.h"

#include "base/files.h"

struct held_input {
    const struct receipt *receipt;
    const char *home;
    bool is_file;
    bool is_astray; /* its path is relative, and leads to no file from this working directory */
    const char *claimed_by; /* the home of the input that was found to be this one */
};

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
                    (struct held_input){&input->receipt, home_of(&held.arena, input->path), is_file,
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

#include "measure/checkout.h"

#include <unistd.h>

/* A repository, or a submodule of it, to be checked out. */
struct part {
    const char *from, *to, *commit;
};

struct parts {
    VECTOR(struct part) list;
};

static void parts_free(struct parts *parts)
{
    free(parts->list.items);
}

static const char *path_of(const struct workshop *self, const char *name)
{
    return arena_printf(&self->repository->context->arena, "%s/%s", self->scratch->path, name);
}

const char *workshop_directory(const struct workshop *self)
{
    return arena_printf(&self->repository->context->arena, "%s/%s", path_of(self, "tree"),
                        self->prefix);
}

/* Writes what git prints in one repository to a file in the other's .git. */
static bool hand_over(struct repository *from, const char *const *arguments,
                      const struct repository *to, const char *name)
{
    AUTO(buffer) text = {0};
    if (repository_run(from, arguments, &text) != PROCESS_SUCCEEDED)
        return false;
    const char *path = arena_printf(&from->context->arena, "%s/.git/%s", to->directory, name);
    FILE *file = fopen(path, "we");
    bool is_written = file && fputs(buffer_string(&text), file) >= 0;
    return (file && !fclose(file) && is_written) || fail_errno(&from->context->error, path);
}

/* A build may ask `git describe`, so it gets the tags, and is told where a shallow history ends. */
static bool borrow(struct repository *from, const struct repository *to, const char *commit)
{
    const char *format = repository_line(from, ARGUMENTS("rev-parse", "--show-object-format"));
    return format &&
           repository_line(from, ARGUMENTS("init", "--quiet", "--template=", "--object-format",
                                           format, to->directory)) &&
           hand_over(from,
                     ARGUMENTS("rev-parse", "--path-format=absolute", "--git-path", "objects"), to,
                     "objects/info/alternates") &&
           hand_over(from,
                     ARGUMENTS("for-each-ref", "--format=%(objectname) %(refname)", "refs/tags"),
                     to, "packed-refs") &&
           (!same_string(repository_line(from, ARGUMENTS("rev-parse", "--is-shallow-repository")),
                         "true") ||
            hand_over(from, ARGUMENTS("rev-list", "--max-parents=0", commit), to, "shallow"));
}

/* A submodule comes from the user's own copy of it. One that they have not fetched stays empty. */
static bool check_out(struct context *context, struct part part, struct parts *parts)
{
    struct repository from = {context, part.from}, to = {context, part.to};
    AUTO(buffer) listing = {0};
    if (!borrow(&from, &to, part.commit) ||
        !repository_line(&to, ARGUMENTS("-c", "core.hooksPath=/dev/null", "checkout", "--quiet",
                                        "--no-recurse-submodules", "--detach", part.commit)) ||
        repository_run(&to,
                       ARGUMENTS("ls-tree", "-r", "-z",
                                 "--format=%(objecttype) %(objectname) %(path)", part.commit),
                       &listing) != PROCESS_SUCCEEDED)
        return false;
    for (const char *entry = listing.data; entry < listing.data + listing.size;
         entry += strlen(entry) + 1) {
        struct text path = text_of(entry), type = text_take_until(&path, " "),
                    commit = text_take_until(&path, " ");
        if (!text_is(type, "commit") ||
            access(arena_printf(&context->arena, "%s/%s/.git", part.from, path.data), F_OK))
            continue;
        vector_push(&parts->list,
                    (struct part){arena_printf(&context->arena, "%s/%s", part.from, path.data),
                                  arena_printf(&context->arena, "%s/%s", part.to, path.data),
                                  arena_copy(&context->arena, commit.data, commit.size)});
    }
    return true;
}

static enum process_outcome build(const struct workshop *self, const char *commit)
{
    struct context *context = self->repository->context;
    struct usage usage;
    AUTO(parts) parts = {0};
    vector_push(&parts.list,
                (struct part){self->repository->directory, path_of(self, "tree"), commit});
    for (size_t i = 0; i < parts.list.count; i++)
        if (!check_out(context, parts.list.items[i], &parts))
            return i ? PROCESS_FAILED : PROCESS_NOT_STARTED;
    if (!self->setup || child_run((struct child){ARGUMENTS("sh", "-c", "--", self->setup),
                                                 workshop_directory(self)},
                                  self->scratch, &usage, &context->error) == PROCESS_SUCCEEDED)
        return PROCESS_SUCCEEDED;
    fail_more(&context->error, " in --setup");
    return PROCESS_FAILED;
}

enum process_outcome workshop_bring(struct workshop *self, const char *commit)
{
    const char *tree = path_of(self, "tree");
    if (same_string(self->commit, commit))
        return PROCESS_SUCCEEDED;
    if (!self->commit)
        remove_tree(tree);
    else if (rename(tree, path_of(self, self->commit)) &&
             !fail_errno(&self->repository->context->error, tree))
        return PROCESS_NOT_STARTED;
    enum process_outcome outcome =
        rename(path_of(self, commit), tree) ? build(self, commit) : PROCESS_SUCCEEDED;
    self->commit = outcome == PROCESS_SUCCEEDED ? commit : NULL;
    return outcome;
}

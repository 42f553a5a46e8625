#include "source/repository.h"

#include "base/options.h"
#include "base/process.h"
#include "profile/name_parts.h"

#include <inttypes.h>

struct revision {
    uint64_t key;     /* a digest of the build's name */
    const char *hash; /* NULL if it is no commit */
};

enum process_outcome repository_run(struct repository *self, const char *const *arguments,
                                    struct buffer *output)
{
    const char *const start[] = {"git", "-C", self->directory, "--literal-pathspecs"};
    AUTO(words) all = {0};
    for (size_t i = 0; i < COUNT_OF(start); i++)
        vector_push(&all.list, start[i]);
    do
        vector_push(&all.list, *arguments);
    while (*arguments++);
    return process_run(all.list.items, output, &self->context->error);
}

const char *repository_line(struct repository *self, const char *const *arguments)
{
    AUTO(buffer) output = {0};
    if (repository_run(self, arguments, &output) != PROCESS_SUCCEEDED)
        return NULL;
    return arena_copy(&self->context->arena, buffer_string(&output),
                      strcspn(buffer_string(&output), "\n"));
}

bool repository_open(struct repository *repository, struct context *context, const char *directory)
{
    AUTO(buffer) output = {0};
    *repository = (struct repository){context, directory};
    enum process_outcome outcome =
        repository_run(repository, ARGUMENTS("rev-parse", "--is-shallow-repository"), &output);
    if (outcome == PROCESS_FAILED)
        return fail_in(&context->error, directory);
    if (outcome == PROCESS_NOT_STARTED) {
        note(context, "warning: no commits are listed, because --repo needs git: %s",
             context->error.cause);
        repository->directory = NULL;
        return true;
    }
    repository->is_shallow = text_starts(buffer_text(&output), "true");
    /* A bare repository has no top, and needs none. */
    repository->directory =
        repository_line(repository, ARGUMENTS("rev-parse", "--show-toplevel")) ?: directory;
    return true;
}

void repository_free(struct repository *repository)
{
    table_free(&repository->revisions);
    table_free(&repository->ranges);
    buffer_free(&repository->paths);
}

#define DEEPEN "fetch its history with `git fetch --unshallow`"

static uint32_t find_revision(struct repository *self, const char *build)
{
    struct context *context = self->context;
    size_t known = self->revisions.count;
    struct revision *revision =
        table_intern(&self->revisions, (struct revision){text_digest(text_of(build))});
    if (known == self->revisions.count)
        return table_id(&self->revisions, revision);
    if (!build) {
        note(context, "warning: no commits are listed for runs without a build: give `ingest` or "
                      "`tag` the commit as --build");
        return table_id(&self->revisions, revision);
    }
    const char *hash =
        repository_line(self, ARGUMENTS("rev-parse", "--verify", "--quiet", "--end-of-options",
                                        arena_printf(&context->arena, "%s^{commit}", build)));
    revision->hash = text_only(text_of(hash), HEX_DIGITS) ? hash : NULL;
    if (!revision->hash)
        note(context, "warning: the build '%s' is not a commit of %s%s", build, self->directory,
             self->is_shallow ? ", which is a shallow clone: " DEEPEN : "");
    return table_id(&self->revisions, revision);
}

/* Where a shallow history ends, a commit seems to have no parent and to add every file. */
static bool is_cut_short(struct repository *self, const char *base, const char *new)
{
    return self->is_shallow &&
           !same_string(
               repository_line(self, ARGUMENTS("rev-list", "--max-parents=0", new, "--not", base)),
               "");
}

static bool is_ancestor(struct repository *self, const char *older, const char *newer)
{
    return repository_line(self, ARGUMENTS("merge-base", "--is-ancestor", older, newer));
}

/* Warns of commits between the two that cannot be searched. False if that leaves no answer. */
static bool check_history(struct repository *self, struct commit_range range,
                          const char *base_build, const char *new_build)
{
    if (is_cut_short(self, range.base, range.new)) {
        note(self->context,
             "warning: %s is a shallow clone that lacks commits between %s and %s: " DEEPEN,
             self->directory, base_build, new_build);
        return false;
    }
    if (is_ancestor(self, range.base, range.new))
        return true;
    if (is_ancestor(self, range.new, range.base)) {
        note(self->context,
             "warning: no commits are listed, because the build %s is older than its base %s: "
             "compare them the other way round",
             new_build, base_build);
        return false;
    }
    note(self->context,
         "note: the base %s has commits that %s lacks. They are not listed, but may be the cause",
         base_build, new_build);
    return true;
}

struct commit_range repository_range(struct repository *repository, const char *base_build,
                                     const char *new_build)
{
    if (!repository->directory)
        return (struct commit_range){0};
    struct commit_range_key key;
    key.base = find_revision(repository, base_build);
    key.new = find_revision(repository, new_build);
    const char *base = repository->revisions.items[key.base].hash,
               *new = repository->revisions.items[key.new].hash;
    size_t known = repository->ranges.count;
    struct commit_range *range = table_intern(&repository->ranges, (struct commit_range){key});
    if (known == repository->ranges.count || !base || !new)
        return *range;
    struct commit_range found = {key, base, new};
    if (check_history(repository, found, base_build, new_build))
        *range = found;
    return *range;
}

/* How long `wanted` is from where it enters the folder `path`; 0 if it does not. */
static size_t ending_from(struct text wanted, struct text path)
{
    while (wanted.size && !(wanted.size > path.size && wanted.data[path.size] == '/' &&
                            !memcmp(wanted.data, path.data, path.size)))
        text_take_until(&wanted, "/");
    return wanted.size;
}

const char *repository_find(struct repository *repository, const char *commit, const char *recorded)
{
    struct buffer *paths = &repository->paths;
    if (!same_string(repository->listed, commit)) {
        paths->size = 0;
        repository->listed = commit;
        repository_run(repository, ARGUMENTS("ls-tree", "-r", "-z", "--full-tree", commit), paths);
    }
    AUTO(buffer) clean = {0};
    path_clean(text_of(recorded), &clean);
    struct text wanted = buffer_text(&clean);
    while (text_skip(&wanted, "../")) /* a build directory lies somewhere below the sources */
        continue;
    const char *best = NULL;
    size_t best_size = 0, ties = 0;
    for (size_t at = 0; at < paths->size; at += strlen(paths->data + at) + 1) {
        struct text path = text_of(paths->data + at);
        bool is_submodule = text_starts(text_take_until(&path, "\t"), "160000");
        size_t size = is_submodule ? ending_from(wanted, path) : path_common_ending(path, wanted);
        if (!size || (size < path.size && size < wanted.size) || size < best_size)
            continue;
        if (size == path.size && size == wanted.size)
            return arena_string(&repository->context->arena, path.data);
        ties = size == best_size ? ties + 1 : 0;
        best =
            is_submodule ? arena_printf(&repository->context->arena, "%s/", path.data) : path.data;
        best_size = size;
    }
    return ties ? NULL : arena_string(&repository->context->arena, best);
}

bool repository_read(struct repository *repository, const char *commit, const char *path,
                     struct buffer *content)
{
    const char *object = arena_printf(&repository->context->arena, "%s:%s", commit, path);
    return repository_run(repository, ARGUMENTS("cat-file", "blob", object), content) ==
           PROCESS_SUCCEEDED;
}

bool repository_log(struct repository *repository, struct commit_range range,
                    const struct line_range *places, size_t count, struct rows *commits)
{
    const char *const start[] = {"log",
                                 "--no-patch",
                                 "--no-show-signature",
                                 "--no-textconv",
                                 "--encoding=UTF-8",
                                 "--format=%H %s",
                                 range.new,
                                 "--not",
                                 range.base};
    AUTO(words) arguments = {0};
    AUTO(arena) arena = {0};
    AUTO(buffer) output = {0};
    for (size_t i = 0; i < COUNT_OF(start); i++)
        vector_push(&arguments.list, start[i]);
    if (!places->first)
        vector_push(&arguments.list, "--");
    for (const struct line_range *place = places; place < places + count; place++)
        vector_push(&arguments.list, place->first
                                         ? arena_printf(&arena, "-L%" PRId64 ",%" PRId64 ":%s",
                                                        place->first, place->last, place->path)
                                         : place->path);
    vector_push(&arguments.list, NULL);
    if (!same_string(range.base, range.new) && /* which git refuses with -L */
        repository_run(repository, arguments.list.items, &output) != PROCESS_SUCCEEDED)
        return false;

    rows_free(commits);
    rows_add_columns(commits, "commit subject");
    for (struct text rest = buffer_text(&output); rest.size;) {
        struct text line = text_take_until(&rest, "\n"), hash = text_take_until(&line, " ");
        if (text_only(hash, HEX_DIGITS))
            rows_add_row(commits,
                         (struct value[]){{VALUE_TEXT, .text = hash}, {VALUE_TEXT, .text = line}});
    }
    return true;
}

#include "measure/lab.h"

#include "query/ops/operations.h"
#include "store/run.h"

#include <inttypes.h>
#include <unistd.h>

struct specimen {
    uint64_t key; /* a digest of the commit */
    size_t runs;
};

static struct specimen *specimen_of(struct lab *self, const char *commit)
{
    return table_intern(&self->specimens, (struct specimen){text_digest(text_of(commit))});
}

/* The context as it was, while it stores and compares runs in the lab's warehouse without a word.
 */
struct visit {
    struct context *context;
    const char *warehouse, *series;
    void (*on_note)(struct context *context, const char *line);
};

static struct visit visit_warehouse(struct lab *self)
{
    struct context *context = self->context;
    struct visit before = {context, context->warehouse, context->series, context->on_note};
    context->warehouse = self->warehouse;
    context->series = self->series;
    context->on_note = NULL;
    return before;
}

static void visit_free(const struct visit *before)
{
    before->context->warehouse = before->warehouse;
    before->context->series = before->series;
    before->context->on_note = before->on_note;
}

/* It is the same search if all of this is the same. */
static const char *name_series(struct lab *self, const char *setup, const char *ends)
{
    struct arena *arena = &self->context->arena;
    AUTO(buffer) all = {0};
    buffer_printf(&all, "%s\n%s\n%s\n%s\n%d\n%d", ends, self->workshop.prefix, setup ?: "",
                  machine_name(arena), self->subject.profiler, (int)geteuid());
    FOR_EACH (word, &self->subject.command.list)
        buffer_printf(&all, "\n%s", *word);
    return arena_printf(arena, "bisect-%08" PRIx32, (uint32_t)text_digest(buffer_text(&all)));
}

static bool count_stored(struct lab *self)
{
    AUTO(runs) all = {0};
    AUTO(visit) visit = visit_warehouse(self);
    AUTO_STORE *store = store_open(visit.context, STORE_READ);
    if (!store || !store_list_runs(store, self->series, NULL, &all, &self->context->error))
        return false;
    FOR_EACH (run, &all.list)
        specimen_of(self, run->build)->runs++;
    return true;
}

/* Within a hook, these would lead git back to the user's index. */
static void forget_repository_variables(struct lab *self)
{
    AUTO(buffer) names = {0};
    repository_run(&self->repository, ARGUMENTS("rev-parse", "--local-env-vars"), &names);
    for (struct text rest = buffer_text(&names); rest.size;) {
        struct text name = text_take_until(&rest, "\n");
        if (!text_starts(name, "GIT_CONFIG"))
            unsetenv(arena_copy(&self->context->arena, name.data, name.size));
    }
}

bool lab_open(struct lab *self)
{
    struct context *context = self->context;
    const char *directory = self->rules->repository ?: ".";
    self->repository = (struct repository){context, directory};
    forget_repository_variables(self);
    const char *prefix =
        repository_line(&self->repository, ARGUMENTS("rev-parse", "--show-prefix"));
    self->workshop = (struct workshop){&self->repository, &self->scratch, .prefix = prefix};
    return (prefix && repository_open(&self->repository, context, directory)) ||
           fail_in(&context->error, directory);
}

bool lab_begin(struct lab *self, const char *setup, const char *ends, double budget)
{
    struct context *context = self->context;
    self->series = name_series(self, setup, ends);
    self->warehouse = arena_printf(&context->arena, "%s.%s", context->warehouse, self->series);
    self->workshop.setup = setup;
    self->deadline = clock_now() + budget;
    if (!scratch_open(&self->scratch, self->series, context))
        return false;
    self->subject.directory = workshop_directory(&self->workshop);
    if (access(self->warehouse, F_OK))
        return true;
    note(context, "going on from the runs in %s", self->warehouse);
    return count_stored(self);
}

void lab_free(struct lab *self)
{
    if (self->scratch.path && !access(self->warehouse, F_OK)) {
        if (self->is_unfinished || !scratch_goes_on(&self->scratch, &self->context->error))
            note(self->context, "the same command goes on from the runs in %s", self->warehouse);
        else
            unlink(self->warehouse);
    }
    table_free(&self->specimens);
    repository_free(&self->repository);
    scratch_free(&self->scratch);
}

bool lab_is_out_of_time(const struct lab *self)
{
    return clock_now() >= self->deadline;
}

/* Each commit is a branch of its own, so that none is taken for another's noise. Beside exact
 * counts, one time would add nothing but noise. */
static enum process_outcome measure_once(struct lab *self, const char *commit)
{
    struct arena *arena = &self->context->arena;
    enum process_outcome outcome = workshop_bring(&self->workshop, commit);
    if (outcome != PROCESS_SUCCEEDED)
        return outcome;
    AUTO(visit) visit = visit_warehouse(self);
    AUTO(words) tags = {0};
    struct specimen *specimen = specimen_of(self, commit);
    vector_push(&tags.list, arena_printf(arena, "branch=%s", commit));
    struct recording recording = {
        &self->subject, !subject_is_exact(&self->subject),
        .run = {.name = arena_printf(arena, SHORT_HASH "-%zu", commit, specimen->runs + 1),
                .build = commit,
                .tags = tags,
                .kind = NOT_GIVEN}};
    outcome = record_in(&self->scratch, visit.context, &recording);
    specimen->runs += outcome == PROCESS_SUCCEEDED;
    self->runs++;
    return outcome;
}

enum process_outcome lab_measure(struct lab *self, const char *const *commits, size_t runs,
                                 const char **broken)
{
    enum { FEWEST_FOR_NOISE = 2 };
    for (size_t round = 0; round < runs && (round < FEWEST_FOR_NOISE || !lab_is_out_of_time(self));
         round++) {
        for (const char *const *commit = commits; *commit; commit++) {
            enum process_outcome outcome = specimen_of(self, *commit)->runs > round
                                               ? PROCESS_SUCCEEDED
                                               : measure_once(self, *commit);
            *broken = *commit;
            if (!scratch_goes_on(&self->scratch, &self->context->error))
                return PROCESS_NOT_STARTED;
            if (outcome != PROCESS_SUCCEEDED)
                return outcome;
        }
    }
    return PROCESS_SUCCEEDED;
}

bool lab_compare(struct lab *self, const char *base, const char *new, struct request rules,
                 struct answer *answer)
{
    struct arena *arena = &self->context->arena;
    AUTO(visit) visit = visit_warehouse(self);
    rules.base = arena_printf(arena, SHORT_HASH "-*", base);
    rules.runs = arena_printf(arena, SHORT_HASH "-*", new);
    rules.repository = NULL;
    answer_free(answer);
    *answer = (struct answer){0};
    return operation_answer(&diff_operation, visit.context, &rules, answer);
}

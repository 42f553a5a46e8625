#include "measure/bisect.h"

#include "measure/clue.h"
#include "measure/guilty_lines.h"
#include "results/judge.h"

#include <math.h>

enum { USUAL_BUDGET = 3600 };

/* How many runs each commit has at each look. Looking seldom keeps the bar for a verdict low. */
static const size_t runs_at_look[] = {3, 5, 8, 12, 18, 27};

struct search {
    struct lab lab;
    struct clue clue;
    size_t looks;     /* that a question may take */
    const char *fork; /* the last commit that both ends have */
    /* Oldest first. The rise lies after the first, and is there by the last. */
    struct words line;
    const char *outcome, *sentence;
    double explained; /* the part of the rise that lies in the line, in percent */
};

static void search_free(struct search *self)
{
    words_free(&self->line);
    clue_free(&self->clue);
    lab_free(&self->lab);
}

static size_t runs_for(const struct search *self, size_t look)
{
    return self->looks == 1 ? 1 : runs_at_look[look];
}

static const char *resolve(struct search *self, const char *revision)
{
    struct context *context = self->lab.context;
    const char *commit = repository_line(
        &self->lab.repository, ARGUMENTS("rev-parse", "--verify", "--quiet", "--end-of-options",
                                         arena_printf(&context->arena, "%s^{commit}", revision)));
    if (commit && text_only(text_of(commit), HEX_DIGITS))
        return commit;
    fail(&context->error, "'%s' is not a commit of %s%s", revision, self->lab.repository.directory,
         self->lab.repository.is_shallow ? ", which is a shallow clone: fetch more of its history"
                                         : "");
    return NULL;
}

/* Whether more runs could still show a rise of time that is not allowed. */
static bool is_open(const struct search *self, const struct comparison *comparison)
{
    return self->looks > 1 && !(comparison->summary.net.high <=
                                allowance_for(&self->lab.rules->comparison.allow, "wall"));
}

/* The k-th look gets one part in k(k + 1) of the error rate, so all together get no more than all.
 * An answer that stays open is given as one look would give it: a likely rise is not green. */
static bool judge_ends(struct search *self, const char *base, const char *new,
                       struct answer *answer)
{
    struct lab *lab = &self->lab;
    struct request rules = *lab->rules;
    const char *broken;
    rules.comparison.gate =
        rules.comparison.gate == GATE_OPEN ? GATE_SLOWER : rules.comparison.gate;
    for (size_t look = 0; look < self->looks && !(look && lab_is_out_of_time(lab)); look++) {
        note(lab->context, "measuring " SHORT_HASH " and " SHORT_HASH " (%zu run%s each)", base,
             new, runs_for(self, look), plural(runs_for(self, look)));
        if (lab_measure(lab, ARGUMENTS(base, new), runs_for(self, look), &broken) !=
            PROCESS_SUCCEEDED)
            return fail_more(&lab->context->error, ", at commit " SHORT_HASH, broken);
        rules.comparison.looks = self->looks == 1 ? 1 : (look + 1) * (look + 2);
        if (!lab_compare(lab, base, new, rules, answer))
            return false;
        self->outcome = answer->fails_gate ? "slower" : "passed";
        if (answer->fails_gate || !is_open(self, answer->comparison))
            return true;
    }
    self->outcome = "open";
    rules.comparison.looks = 1;
    if (!lab_compare(lab, base, new, rules, answer))
        return false;
    answer->fails_gate |= answer->comparison->summary.net.is_slower;
    return true;
}

/* From `base` to `new`, which descends from it, by first parents wherever those descend from it
 * too. So each step is a commit against a parent of its own. */
static bool set_line(struct search *self, const char *base, const char *new)
{
    AUTO(buffer) listed = {0};
    AUTO(words) backward = {0};
    if (repository_run(&self->lab.repository,
                       ARGUMENTS("rev-list", "--ancestry-path", "--topo-order", "--parents", new,
                                 "--not", base),
                       &listed) != PROCESS_SUCCEEDED)
        return false;
    vector_push(&backward.list, new);
    for (struct text rest = text_of(buffer_string(&listed)); rest.size;) {
        struct text parents = text_take_until(&rest, "\n");
        if (!text_is(text_take_until(&parents, " "), *vector_last(&backward.list)))
            continue;
        const char *entry;
        do {
            struct text parent = text_take_until(&parents, " ");
            entry =
                arena_printf(&self->lab.context->arena, "\n%.*s", (int)parent.size, parent.data);
        } while (parents.size && !same_string(entry + 1, base) && !strstr(rest.data - 1, entry));
        vector_push(&backward.list, entry + 1);
    }
    self->line.list.count = 0;
    for (size_t i = backward.list.count; i-- > 0;)
        vector_push(&self->line.list, backward.list.items[i]);
    return true;
}

enum half { EARLIER, LATER, BROKEN, UNDECIDED, FAILED };

/* Which half has the larger part of the rise. More runs are taken while the two are close. */
static enum half try_commit(struct search *self, const char *first, const char *middle,
                            const char *last)
{
    struct rise rises[2] = {0};
    const char *broken;
    for (size_t look = 0; look < self->looks; look++) {
        enum process_outcome outcome =
            lab_measure(&self->lab, ARGUMENTS(middle, first, last), runs_for(self, look), &broken);
        if (outcome != PROCESS_SUCCEEDED)
            return outcome == PROCESS_FAILED && broken == middle ? BROKEN : FAILED;
        if (!clue_follow(&self->clue, &self->lab, first, middle, &rises[EARLIER]) ||
            !clue_follow(&self->clue, &self->lab, middle, last, &rises[LATER]))
            return FAILED;
        rises[LATER].size *= 1 + rises[EARLIER].size / 100; /* both of the first's cost */
        enum half larger = rises[LATER].size > rises[EARLIER].size ? LATER : EARLIER;
        bool is_last_look = look + 1 == self->looks || lab_is_out_of_time(&self->lab);
        if (rises[larger].is_clear &&
            (rises[!larger].size < rises[larger].size / 3 ||
             (is_last_look && (self->looks == 1 || rises[!larger].is_clear))))
            return larger;
        if (is_last_look)
            break;
    }
    return UNDECIDED;
}

/* The one nearest to the middle that is not known to be broken, or 0. */
static size_t choose(const bool *is_broken, size_t first, size_t last)
{
    for (size_t middle = (first + last) / 2, away = 0; middle + away < last; away++) {
        if (middle - away > first && middle >= away && !is_broken[middle - away])
            return middle - away;
        if (middle + away > first && !is_broken[middle + away])
            return middle + away;
    }
    return 0;
}

/* Shortens the line as far as it can. */
static bool halve_line(struct search *self)
{
    const char **commits = self->line.list.items;
    size_t first = 0, last = self->line.list.count - 1;
    AUTO_FREE bool *is_broken = allocate(last + 1, sizeof *is_broken);
    for (size_t middle;
         (middle = choose(is_broken, first, last)) && !lab_is_out_of_time(&self->lab);) {
        note(self->lab.context, "trying " SHORT_HASH " (%zu commits are left)", commits[middle],
             last - first);
        enum half half = try_commit(self, commits[first], commits[middle], commits[last]);
        if (half == FAILED)
            return false;
        if (half == UNDECIDED)
            break;
        if (half == BROKEN)
            note(self->lab.context, "skipping " SHORT_HASH ": %s", commits[middle],
                 self->lab.context->error.cause);
        is_broken[middle] = half == BROKEN;
        first = half == LATER ? middle : first;
        last = half == EARLIER ? middle : last;
    }
    self->line.list.count = last - first + 1;
    memmove((void *)commits, (const void *)(commits + first),
            self->line.list.count * sizeof *commits);
    return true;
}

/* A merge is guilty itself unless a branch that it brought in has most of its rise. */
static bool enter_merge(struct search *self, bool *has_entered)
{
    struct lab *lab = &self->lab;
    const char *before = self->line.list.items[0], *merge = self->line.list.items[1], *broken;
    struct rise of_merge, of_branch;
    *has_entered = false;
    for (int parent = 1; !lab_is_out_of_time(lab); parent++) {
        const char *tip =
            repository_line(&lab->repository,
                            ARGUMENTS("rev-parse", "--verify", "--quiet",
                                      arena_printf(&lab->context->arena, "%s^%d", merge, parent)));
        const char *fork =
            tip ? repository_line(&lab->repository, ARGUMENTS("merge-base", before, tip)) : NULL;
        if (!tip)
            return true;
        if (!fork || same_string(fork, tip))
            continue;
        note(lab->context, "trying the branch that " SHORT_HASH " merged", merge);
        enum process_outcome outcome =
            lab_measure(lab, ARGUMENTS(fork, tip), runs_for(self, 1), &broken);
        if (outcome == PROCESS_FAILED)
            continue;
        if (outcome != PROCESS_SUCCEEDED ||
            !clue_follow(&self->clue, lab, before, merge, &of_merge) ||
            !clue_follow(&self->clue, lab, fork, tip, &of_branch))
            return false;
        if ((*has_entered = of_branch.is_clear && of_branch.size > of_merge.size / 2))
            return set_line(self, fork, tip);
    }
    return true;
}

static bool find_fork(struct search *self, const char *base, const char *new)
{
    struct repository *repository = &self->lab.repository;
    struct error *error = &self->lab.context->error;
    self->fork = repository_line(repository, ARGUMENTS("merge-base", base, new));
    if (!self->fork)
        return fail(error, "no commits lead from " SHORT_HASH " to " SHORT_HASH "%s", base, new,
                    repository->is_shallow
                        ? " in this shallow clone: fetch its history with `git fetch --unshallow`"
                        : "");
    return !same_string(self->fork, new) ||
           fail(error, SHORT_HASH " is older than " SHORT_HASH ": swap them", new, base);
}

/* What is left is the rise of the whole before and after the line, where that is clear of noise. */
static bool weigh_line(struct search *self, const char *base, const char *new)
{
    const struct clue of_all = {.metric = self->clue.metric, .result = self->clue.result};
    struct rise whole, before, after;
    if (!clue_follow(&of_all, &self->lab, base, new, &whole) ||
        !clue_follow(&of_all, &self->lab, base, self->line.list.items[0], &before) ||
        !clue_follow(&of_all, &self->lab, *vector_last(&self->line.list), new, &after))
        return false;
    double left = (before.is_clear ? before.size : 0) +
                  (after.is_clear ? after.size * (100 + whole.size) / (100 + after.size) : 0);
    self->explained = whole.size > left ? 100 - percent_of(left, whole.size) : NAN;
    return true;
}

static bool find_commit(struct search *self, const char *base, const char *new)
{
    struct lab *lab = &self->lab;
    struct rise own = {.is_clear = true};
    const char *broken;
    if (!same_string(self->fork, base)) {
        if (lab_measure(lab, ARGUMENTS(self->fork, new), runs_for(self, 2), &broken) !=
            PROCESS_SUCCEEDED)
            return fail_more(&lab->context->error, ", at commit " SHORT_HASH, broken);
        if (!clue_follow(&self->clue, lab, self->fork, new, &own))
            return false;
    }
    if (!own.is_clear) {
        self->outcome = "behind";
        return true;
    }
    if (!set_line(self, self->fork, new))
        return false;
    for (bool has_entered = true; has_entered;) {
        has_entered = false;
        if (!halve_line(self) || (self->line.list.count == 2 && !enter_merge(self, &has_entered)))
            return false;
    }
    self->outcome = self->line.list.count == 2 ? "found" : "narrowed";
    return weigh_line(self, base, new);
}

static const char *tell(const struct search *self, const struct answer *answer)
{
    const double nearly_all = 95;
    struct arena *arena = &self->lab.context->arena;
    const char *why =
        lab_is_out_of_time(&self->lab) ? "the budget is spent" : "more runs are unlikely to tell";
    if (same_string(self->outcome, "open"))
        return arena_printf(arena, "The answer is still open, and %s. %s", why,
                            answer->fails_gate ? "A rise is likely." : "No rise was seen.");
    if (same_string(self->outcome, "behind"))
        return arena_printf(arena,
                            "No rise was seen since the two forked at " SHORT_HASH
                            ". The base has a gain that the other lacks.",
                            self->fork);
    if (self->line.list.count < 2)
        return same_string(self->outcome, "passed")
                   ? "No commit is to blame."
                   : "The commits between the two were not searched.";
    const char *rest =
        !(self->explained < nearly_all)
            ? ""
            : arena_printf(arena,
                           " That is %.0f%% of the rise, and %.0f%% came with other commits.",
                           self->explained, 100 - self->explained);
    const char *where = self->clue.cause ? arena_printf(arena, " in %s", self->clue.cause) : "";
    if (self->line.list.count == 2)
        return arena_printf(arena, "The rise%s came with commit " SHORT_HASH ".%s", where,
                            self->line.list.items[1], rest);
    return arena_printf(arena, "The rise%s came with one of %zu commits, which %s.%s", where,
                        self->line.list.count - 1,
                        lab_is_out_of_time(&self->lab) ? "the budget did not suffice to tell apart"
                                                       : "do not build or cannot be told apart",
                        rest);
}

static bool add_findings(struct search *self, struct answer *answer)
{
    struct rows *commits = answer_rows(answer, "commits"),
                *search = &answer_add(answer, "search")->rows,
                *lines = &answer_add(answer, "lines")->rows;
    rows_add_columns(search, "outcome sentence explained_pct runs");
    rows_add_row(search, (struct value[]){value_text(self->outcome), value_text(tell(self, answer)),
                                          value_finite(self->explained),
                                          value_integer((int64_t)self->lab.runs)});
    rows_free(commits);
    *commits = (struct rows){0};
    rows_add_columns(commits, "cause commit subject");
    for (size_t i = self->line.list.count; i-- > 1;) {
        const char *commit = self->line.list.items[i];
        const char *subject = repository_line(
            &self->lab.repository,
            ARGUMENTS("show", "--no-patch", "--no-show-signature", "--format=%s", commit));
        rows_add_row(commits, (struct value[]){value_text(self->clue.cause), value_text(commit),
                                               value_text(subject)});
    }
    return !self->clue.cause || self->line.list.count < 2 ||
           find_guilty_lines(&self->lab, &self->clue, self->line.list.items[0],
                             *vector_last(&self->line.list), lines);
}

bool bisect(struct context *context, const struct bisect_request *request, struct answer *answer)
{
    AUTO(search) self = {{context, request->rules, request->subject}, .explained = NAN};
    const char *base, *new;
    self.looks = subject_is_exact(&request->subject) ? 1 : COUNT_OF(runs_at_look);
    if (!lab_open(&self.lab) || !(base = resolve(&self, request->base)) ||
        !(new = resolve(&self, request->new)))
        return false;
    if (same_string(base, new))
        return fail(&context->error, "%s and %s are the same commit", request->base, request->new);
    if ((!request->ends_only && !find_fork(&self, base, new)) ||
        !lab_begin(&self.lab, request->setup, arena_printf(&context->arena, "%s %s", base, new),
                   request->budget < 0 ? USUAL_BUDGET : request->budget) ||
        !judge_ends(&self, base, new, answer))
        return false;
    answer->comparison->summary.base = request->base;
    answer->comparison->summary.new = request->new;
    self.clue = clue_of(answer->comparison);
    if ((same_string(self.outcome, "slower") && !request->ends_only &&
         !find_commit(&self, base, new)) ||
        !add_findings(&self, answer))
        return false;
    answer->fails_gate &= request->rules->comparison.gate != GATE_OPEN;
    self.lab.is_unfinished = lab_is_out_of_time(&self.lab) &&
                             (same_string(self.outcome, "open") || self.line.list.count > 2);
    return true;
}

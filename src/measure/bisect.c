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
    size_t looks; /* that a question may take */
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

/* The k-th look gets one part in k(k + 1) of the error rate, and these add up to no more than all.
 */
static bool judge_ends(struct search *self, const char *base, const char *new, bool *fails)
{
    struct lab *lab = &self->lab;
    struct request rules = *lab->rules;
    const char *broken;
    AUTO(answer) answer = {0};
    rules.comparison.gate =
        rules.comparison.gate == GATE_OPEN ? GATE_SLOWER : rules.comparison.gate;
    self->outcome = "open";
    for (size_t look = 0; look < self->looks; look++) {
        note(lab->context, "measuring " SHORT_HASH " and " SHORT_HASH " (%zu run%s each)", base,
             new, runs_for(self, look), plural(runs_for(self, look)));
        if (lab_measure(lab, ARGUMENTS(base, new), runs_for(self, look), &broken) !=
            PROCESS_SUCCEEDED)
            return fail_more(&lab->context->error, ", at commit " SHORT_HASH, broken);
        rules.comparison.looks = self->looks == 1 ? 1 : (look + 1) * (look + 2);
        if (!lab_compare(lab, base, new, rules, &answer))
            return false;
        *fails = answer.fails_gate;
        if (*fails || !is_open(self, answer.comparison))
            self->outcome = *fails ? "slower" : "passed";
        if (!same_string(self->outcome, "open") || lab_is_out_of_time(lab))
            break;
    }
    return true;
}

/* From `base`, along the first parents of `new`. */
static bool set_line(struct search *self, const char *base, const char *new)
{
    AUTO(buffer) listed = {0};
    if (repository_run(&self->lab.repository,
                       ARGUMENTS("rev-list", "--first-parent", "--reverse", new, "--not", base),
                       &listed) != PROCESS_SUCCEEDED)
        return false;
    self->line.list.count = 0;
    vector_push(&self->line.list, base);
    for (struct text rest = buffer_text(&listed); rest.size;) {
        struct text commit = text_take_until(&rest, "\n");
        vector_push(&self->line.list,
                    arena_copy(&self->lab.context->arena, commit.data, commit.size));
    }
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
    for (int parent = 2; !lab_is_out_of_time(lab); parent++) {
        const char *tip =
            repository_line(&lab->repository,
                            ARGUMENTS("rev-parse", "--verify", "--quiet",
                                      arena_printf(&lab->context->arena, "%s^%d", merge, parent)));
        const char *fork =
            tip ? repository_line(&lab->repository, ARGUMENTS("merge-base", before, tip)) : NULL;
        if (!fork)
            return true;
        note(lab->context, "trying the branch that " SHORT_HASH " merged", merge);
        enum process_outcome outcome =
            lab_measure(lab, ARGUMENTS(fork, tip), runs_for(self, 1), &broken);
        if (outcome == PROCESS_FAILED || same_string(fork, tip))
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

static bool find_commit(struct search *self, const char *base, const char *new)
{
    struct rise whole, own;
    if (!set_line(self, base, new))
        return false;
    if (self->line.list.count == 1)
        return fail(&self->lab.context->error,
                    SHORT_HASH " is older than " SHORT_HASH ", so no commit leads to it: swap them",
                    new, base);
    for (bool has_entered = true; has_entered;) {
        has_entered = false;
        if (!halve_line(self) || (self->line.list.count == 2 && !enter_merge(self, &has_entered)))
            return false;
    }
    if (!clue_follow(&self->clue, &self->lab, base, new, &whole) ||
        !clue_follow(&self->clue, &self->lab, self->line.list.items[0],
                     *vector_last(&self->line.list), &own))
        return false;
    self->explained = fmin(percent_of(own.size, whole.size), 100);
    self->outcome = self->line.list.count == 2 ? "found" : "narrowed";
    return true;
}

static const char *tell(const struct search *self, const struct answer *answer)
{
    const double most = self->looks == 1 ? 95 : 70; /* less is more than rounding, or noise */
    struct arena *arena = &self->lab.context->arena;
    const char *why =
        lab_is_out_of_time(&self->lab) ? "the budget is spent" : "more runs are unlikely to tell";
    if (same_string(self->outcome, "open"))
        return arena_printf(arena, "The answer is still open, and %s. %s", why,
                            answer->comparison->summary.net.is_slower ||
                                    verdict_is_worse(answer->comparison->summary.verdict)
                                ? "A rise is likely."
                                : "No rise was seen.");
    if (self->line.list.count < 2)
        return same_string(self->outcome, "passed")
                   ? "No commit is to blame."
                   : "The commits between the two were not searched.";
    const char *rest =
        self->explained >= most
            ? ""
            : arena_printf(arena,
                           " That is %.0f%% of the rise, and %.0f%% came with other commits.",
                           self->explained, 100 - self->explained);
    if (self->line.list.count == 2)
        return arena_printf(arena, "The rise came with commit " SHORT_HASH ".%s",
                            self->line.list.items[1], rest);
    return arena_printf(arena, "The rise came with one of %zu commits, which %s.%s",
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
    rows_add_columns(search, "outcome sentence explained_pct runs series");
    rows_add_row(search, (struct value[]){value_text(self->outcome), value_text(tell(self, answer)),
                                          value_finite(self->explained),
                                          value_integer((int64_t)self->lab.runs),
                                          value_text(self->lab.series)});
    for (size_t i = self->line.list.count; i-- > 1;) {
        const char *commit = self->line.list.items[i];
        const char *subject = repository_line(
            &self->lab.repository,
            ARGUMENTS("show", "--no-patch", "--no-show-signature", "--format=%s", commit));
        rows_add_row(commits, (struct value[]){value_text(*vector_last(&self->line.list)),
                                               value_text(self->clue.cause), value_text(commit),
                                               value_text(subject), value_null()});
    }
    return !self->clue.cause || self->line.list.count < 2 ||
           find_guilty_lines(&self->lab, &self->clue, self->line.list.items[0],
                             *vector_last(&self->line.list), lines);
}

bool bisect(struct context *context, const struct bisect_request *request, struct answer *answer)
{
    AUTO(search) self = {{context, request->rules, request->subject}, .explained = NAN};
    const char *base, *new;
    bool fails = false;
    self.looks = subject_is_exact(&request->subject) ? 1 : COUNT_OF(runs_at_look);
    if (!lab_open(&self.lab, request->setup,
                  request->budget < 0 ? USUAL_BUDGET : request->budget) ||
        !(base = resolve(&self, request->base)) || !(new = resolve(&self, request->new)))
        return false;
    if (same_string(base, new))
        return fail(&context->error, "%s and %s are the same commit", request->base, request->new);
    /* An open answer is given as one look would give it, so that a likely rise is not green. */
    struct request rules = *request->rules;
    if (!judge_ends(&self, base, new, &fails) || !lab_compare(&self.lab, base, new, rules, answer))
        return false;
    answer->fails_gate |= same_string(self.outcome, "open") && rules.comparison.gate != GATE_OPEN &&
                          answer->comparison->summary.net.is_slower;
    answer->comparison->summary.base = request->base;
    answer->comparison->summary.new = request->new;
    self.clue = clue_of(answer->comparison);
    return (!fails || request->ends_only || find_commit(&self, base, new)) &&
           add_findings(&self, answer);
}

#include "compare/earlier.h"

/* The stored run that stands for it, or 0. */
static int64_t stored_id(const struct run *run)
{
    return run->is_file ? run->twin : run->id;
}

static bool is_among(const struct runs *side, int64_t id)
{
    FOR_EACH (run, &side->list)
        if (stored_id(run) == id)
            return true;
    return false;
}

bool find_earlier(struct query *query, const struct runs *base, const struct runs *new,
                  struct runs *earlier)
{
    const struct run *last = vector_last(&new->list), *other = vector_last(&base->list);
    bool are_files = last->is_file && other->is_file;
    last = run_precedes(last, other) ? other : last;
    AUTO(runs) found = {0};
    /* Files alone belong to no series, unless one is given. */
    if (!query->warehouse || (are_files && !query->context->series))
        return true;
    if (!store_list_earlier(query->warehouse, last, stored_id(last), stored_id(other),
                            RUNS_TO_LEARN_FROM + base->list.count + new->list.count, &found,
                            query->error))
        return false;
    size_t surplus = 0;
    FOR_EACH (run, &found.list)
        surplus += !is_among(base, run->id) && !is_among(new, run->id);
    FOR_EACH (run, &found.list) {
        if (is_among(base, run->id) || is_among(new, run->id))
            continue;
        if (surplus-- <= RUNS_TO_LEARN_FROM && !run->flaw)
            runs_add(earlier, *run);
    }
    return true;
}

bool compare_with_earlier(struct query *query, const struct runs *base, const struct runs *new,
                          const struct compare_options *options, struct comparison *comparison)
{
    AUTO(runs) earlier = {0};
    return find_earlier(query, base, new, &earlier) &&
           compare_runs((struct compared_runs){&earlier, base, new}, options, comparison,
                        query->error);
}

#include "cli/gate.h"

#include "cli/selection.h"

enum { NEVER = -1, ON_REGRESSED, ON_SUSPECT };

static const char *const fail_names[] = {"regressed", "suspect", NULL};

static struct compare_options chosen = COMPARE_DEFAULTS;
static struct words ignored;
static int normalize, fail_on = NEVER;

const struct option_spec gate_options[] = {
    {"threshold", "PCT", "the least change of a function that counts (default 5)",
     .number = &chosen.threshold},
    {"min-impact", "PCT", "the same, as a share of the total (default 0.1)",
     .number = &chosen.min_impact},
    {"normalize", NULL, "how runs are brought to one scale (default median)", .choice = &normalize,
     .choices = normalization_names},
    {"ignore", "GLOB", "leave out these functions and their symptoms; may be repeated",
     .words = &ignored},
    {"fail", NULL, "exit with 3 if any function has this verdict or a worse one",
     .choice = &fail_on, .choices = fail_names, .implied = "regressed"},
    {0},
};

struct compare_options gate_settings(const struct session *session)
{
    struct compare_options options = chosen;
    options.metric = session->metric;
    options.normalize = (enum normalization)normalize;
    options.ignore = ignored.list.items;
    options.ignore_count = ignored.list.count;
    return options;
}

void gate_judge(struct session *session, const struct rows *judged)
{
    for (size_t row = 0; row < rows_count(judged); row++)
        for (int level = ON_REGRESSED; level <= fail_on; level++)
            if (same_string(rows_string(judged, row, "verdict"), fail_names[level]))
                session->status = EXIT_REGRESSION;
}

bool select_sides(struct session *session, const char *base_text, const char *new_text,
                  struct runs *base, struct runs *new)
{
    struct selection sides[] = {{base_text, base}, {new_text, new}};
    AUTO(runs) both = {0};
    if (!select_to_read(session, sides, COUNT_OF(sides)))
        return false;
    runs_append(&both, base);
    runs_append(&both, new);
    return session_choose_metric(session, &both);
}

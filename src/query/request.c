#include "query/request.h"

const char *const gate_names[] = {"slower", "regressed", "suspect", "net", NULL};
const char *const normalization_names[] = {"median", "total", "none", NULL};
static const char *const workload_words[] = {"fixed", "varies", NULL};

struct request request_new(void)
{
    return (struct request){.base_last = NOT_GIVEN,
                            .tree.min_pct = NOT_GIVEN,
                            .comparison = {.threshold = NOT_GIVEN,
                                           .min_impact = NOT_GIVEN,
                                           .max_total = NOT_GIVEN,
                                           .normalize = NOT_GIVEN,
                                           .workload = NOT_GIVEN,
                                           .gate = GATE_OPEN}};
}

void request_free(struct request *request)
{
    words_free(&request->scope.focus);
    words_free(&request->scope.exclude);
    words_free(&request->scope.hide);
    words_free(&request->scope.labels);
    words_free(&request->binaries);
    words_free(&request->comparison.ignore);
    words_free(&request->comparison.allow);
    words_free(&request->comparison.renames);
}

void request_add_metric_option(struct request *request, struct options *options)
{
    options_add(options,
                OPTIONS({"metric", "M", "the metric (default: the one that the runs rank by)",
                         .text = &request->metric}));
}

void request_add_scope_options(struct request *request, struct options *options)
{
    struct scope *scope = &request->scope;
    const struct option_spec table[] = {
        {"focus", "P",
         "keep the stacks through a matching function. P is a glob over names, file:GLOB or "
         "module:GLOB. This and the next three may be repeated",
         .words = &scope->focus},
        {"exclude", "P", "drop the stacks through one", .words = &scope->exclude},
        {"hide", "P", "give its self cost to the nearest caller that remains",
         .words = &scope->hide},
        {"label", "K=V", "keep the samples with this label; thread is one too",
         .pairs = &scope->labels},
        {"by", "G",
         "add up by function (the default), line, file, directory, module, namespace or "
         "label:KEY",
         .text = &scope->by},
        {0},
    };
    options_add(options, table);
}

void request_add_binary_option(struct request *request, struct options *options)
{
    options_add(
        options,
        OPTIONS({"binary", "FILE",
                 "take a BOLT file's source lines, or a Firefox file's symbols, from this binary; "
                 "repeat it for several builds",
                 .words = &request->binaries}));
}

void request_add_rename_option(struct request *request, struct options *options)
{
    options_add(options,
                OPTIONS({"rename", "OLD=NEW", "take these two for one function; may be repeated",
                         .pairs = &request->comparison.renames}));
}

void request_add_gate_options(struct request *request, struct options *options)
{
    __auto_type rules = &request->comparison;
    const struct option_spec table[] = {
        {"threshold", "PCT",
         "the least change of a function that counts (default 5, or less if that is 0.5% of the "
         "total)",
         .number = &rules->threshold},
        {"min-impact", "PCT", "the least change that counts, as a share of the total (default 0.1)",
         .number = &rules->min_impact},
        {"workload", NULL,
         "whether every run does the same work (default: as their counts of calls show)",
         .choice = &rules->workload, .choices = workload_words},
        {"normalize", NULL, "how runs are brought to one scale (default median)",
         .choice = &rules->normalize, .choices = normalization_names},
        {"allow", "NAME=PCT",
         "the rise of a result's measure, or of a metric, that passes (default 5 for wall, cpu and "
         "peak_rss, and 1 for alloc and allocations); may be repeated",
         .pairs = &rules->allow},
        {"ignore", "GLOB", "leave out these functions and their symptoms; may be repeated",
         .words = &rules->ignore},
        {"repo", "DIR", "list the commits of this git repository that touched each cause",
         .text = &request->repository},
        {"fail", NULL,
         "exit with 3 if a function is regressed or suspect, unless the whole is surely no slower; "
         "with regressed or suspect, whatever the whole did; with net, only if the whole got "
         "slower",
         .choice = &rules->gate, .choices = gate_names, .implied = "slower"},
        {0},
    };
    options_add(options, table);
    request_add_rename_option(request, options);
}

void request_add_diff_options(struct request *request, struct options *options)
{
    const struct option_spec table[] = {
        {"inclusive", NULL, "compare costs with all that a function calls",
         .flag = &request->inclusive},
        {"all", NULL, "also list what is unchanged, or under the floors",
         .flag = &request->comparison.all},
        {"function", "F", "show the lines, blocks, edges and callees that account for F's change",
         .text = &request->function},
        {"base-last", "N", "keep the newest N runs of BASE in each series, apart from those of NEW",
         .count = &request->base_last},
        {"max-total", "PCT",
         "exit with 3 if the total, or that of the scope, grew by more than PCT",
         .number = &request->comparison.max_total},
        {"force", NULL, "compare sides that have next to nothing in common",
         .flag = &request->comparison.force},
        {0},
    };
    options_add(options, table);
    request_add_gate_options(request, options);
}

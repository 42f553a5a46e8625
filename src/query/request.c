#include "query/request.h"

#include "query/gate.h"

struct request request_new(void)
{
    return (struct request){
        .tree.min_pct = NOT_GIVEN,
        .comparison = {
            .threshold = 5, .min_impact = 0.1, .max_total = NOT_GIVEN, .gate = GATE_OPEN}};
}

void request_free(struct request *request)
{
    words_free(&request->comparison.ignore);
}

void request_add_metric_option(struct request *request, struct options *options)
{
    options_add(options,
                OPTIONS({"metric", "M", "the metric (default: the one that the runs rank by)",
                         .text = &request->metric}));
}

void request_add_gate_options(struct request *request, struct options *options)
{
    __auto_type rules = &request->comparison;
    const struct option_spec table[] = {
        {"threshold", "PCT", "the least change of a function that counts (default 5)",
         .number = &rules->threshold},
        {"min-impact", "PCT", "the same, as a share of the total (default 0.1)",
         .number = &rules->min_impact},
        {"normalize", NULL, "how runs are brought to one scale (default median)",
         .choice = &rules->normalize, .choices = normalization_names},
        {"ignore", "GLOB", "leave out these functions and their symptoms; may be repeated",
         .words = &rules->ignore},
        {"fail", NULL, "exit with 3 if any function has this verdict or a worse one",
         .choice = &rules->gate, .choices = gate_names, .implied = "regressed"},
        {0},
    };
    options_add(options, table);
}

#include "query/ops/operations.h"

const struct operation *const operations[] = {
    &runs_operation,    &top_operation,     &show_operation,
    &tree_operation,    &history_operation, &diff_operation,
    &changes_operation, &stacks_operation,  NULL,
};

void operation_add_options(const struct operation *operation, struct request *request,
                           struct options *options)
{
    if (operation->add_options)
        operation->add_options(request, options);
    if (!operation->takes_no_scope) {
        request_add_scope_options(request, options);
        request_add_binary_option(request, options);
    }
    request_add_metric_option(request, options);
}

void operation_set_operand(const struct operation *operation, size_t position, const char *text,
                           struct request *request)
{
    const char **const targets[] = {[OPERAND_FUNCTION] = &request->function,
                                    [OPERAND_BASE] = &request->base,
                                    [OPERAND_RUNS] = &request->runs};
    *targets[operation->operands[position]] = text;
}

bool operation_answer(const struct operation *operation, struct context *context,
                      const struct request *request, struct answer *answer)
{
    AUTO(query) query = query_new(context, request);
    if (!operation->answer(&query, answer))
        return false;
    answer->metric = query.metric;
    answer->unit = query.unit;
    answer->run_count = query.runs.list.count;
    answer->runs_name = answer->run_count ? query_describe(&query) : NULL;
    return true;
}

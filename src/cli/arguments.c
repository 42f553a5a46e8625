#include "cli/arguments.h"

#include "base/buffer.h"

#include <getopt.h>

/* getopt_long reports an option without a letter as this plus its position in the table. */
enum { FIRST_CODE = 256, OPERAND = 1 };

static int code_of(const struct options *options, const struct option_spec *option)
{
    return option->letter ?: FIRST_CODE + (int)(option - options->list.items);
}

static struct option *describe_for_getopt(const struct options *options, struct buffer *letters)
{
    VECTOR(struct option) described = {0};
    buffer_add(letters, "-:"); /* report operands in their turn, and print nothing */
    FOR_EACH (option, &options->list) {
        int takes = option->flag      ? no_argument
                    : option->implied ? optional_argument
                                      : required_argument;
        vector_push(&described,
                    (struct option){option->name, takes, NULL, code_of(options, option)});
        if (option->letter)
            buffer_printf(letters, "%c%s", option->letter, option->flag ? "" : ":");
    }
    vector_push(&described, (struct option){0});
    return described.items;
}

bool arguments_parse(const struct options *options, int count, char **arguments,
                     struct words *operands, struct error *error)
{
    AUTO(buffer) letters = {0};
    AUTO_FREE struct option *described = describe_for_getopt(options, &letters);
    for (int at = optind = 1, code;
         (code = getopt_long(count, arguments, buffer_string(&letters), described, NULL)) != -1;
         at = optind) {
        if (code == ':')
            return fail_usage(error, "%s needs a value", arguments[at]);
        if (code == '?' && !text_starts(text_of(arguments[at]), "-- ")) /* as an SQL comment does */
            return fail_usage(error, "unknown option %s", arguments[at]);
        if (code == OPERAND || code == '?')
            vector_push(&operands->list, arguments[at]);
        FOR_EACH (option, &options->list)
            if (code_of(options, option) == code &&
                !option_set(option, optarg ?: option->implied, error))
                return false;
    }
    while (optind < count) /* those after -- */
        vector_push(&operands->list, arguments[optind++]);
    return true;
}

#include "cli/options.h"

#include "base/buffer.h"

#include <getopt.h>
#include <math.h>

/* getopt_long reports an option without a letter as this plus its position in the table. */
enum { FIRST_CODE = 256, OPERAND = 1 };

static bool set_choice(const struct option_spec *option, const char *value, struct error *error)
{
    for (*option->choice = 0; option->choices[*option->choice]; ++*option->choice)
        if (!strcmp(option->choices[*option->choice], value))
            return true;
    fail(error, "--%s cannot be '%s'; it takes", option->name, value);
    for (const char *const *choice = option->choices; *choice; choice++)
        fail_more(error, "%s %s",
                  choice == option->choices ? ""
                  : choice[1]               ? ","
                                            : " or",
                  *choice);
    return false;
}

static bool set_number(const struct option_spec *option, const char *value, struct error *error)
{
    char *end;
    double number = *option->number = strtod(value, &end);
    bool is_whole_word =
        end > value && (!*end || (!strcmp(end, "%") && !strcmp(option->argument, "PCT")));
    return (is_whole_word && isfinite(number) && (option->positive ? number > 0 : number >= 0)) ||
           fail(error, "--%s takes a number %s, not '%s'", option->name,
                option->positive ? "above 0" : "of 0 or more", value);
}

static bool set_option(const struct option_spec *option, const char *value, struct error *error)
{
    if (option->choice)
        return set_choice(option, value, error);
    if (option->number)
        return set_number(option, value, error);
    if (option->count)
        return text_to_count(text_of(value), option->count) ||
               fail(error, "--%s takes a whole number, not '%s'", option->name, value);
    if (option->pairs && (value[0] == '=' || !strchr(value, '=')))
        return fail(error, "--%s takes KEY=VALUE, not '%s'", option->name, value);
    if (option->pairs || option->words)
        vector_push(&(option->pairs ?: option->words)->list, value);
    else if (option->text)
        *option->text = value;
    else
        *option->flag = true;
    return true;
}

static struct option *describe_for_getopt(const struct option_spec *options, struct buffer *letters)
{
    VECTOR(struct option) described = {0};
    buffer_add(letters, "-:"); /* report operands in their turn, and print nothing */
    for (const struct option_spec *option = options; option->name; option++) {
        int takes = option->flag      ? no_argument
                    : option->implied ? optional_argument
                                      : required_argument;
        vector_push(&described,
                    (struct option){option->name, takes, NULL,
                                    option->letter ?: FIRST_CODE + (int)(option - options)});
        if (option->letter)
            buffer_printf(letters, "%c%s", option->letter, option->flag ? "" : ":");
    }
    vector_push(&described, (struct option){0});
    return described.items;
}

bool options_parse(const struct option_spec *options, int count, char **arguments,
                   struct words *operands, struct error *error)
{
    AUTO(buffer) letters = {0};
    AUTO_FREE struct option *described = describe_for_getopt(options, &letters);
    for (int at = optind = 1, code;
         (code = getopt_long(count, arguments, buffer_string(&letters), described, NULL)) != -1;
         at = optind) {
        if (code == ':')
            return fail(error, "%s needs a value", arguments[at]);
        if (code == '?' && !text_starts(text_of(arguments[at]), "-- ")) /* as an SQL comment does */
            return fail(error, "unknown option %s", arguments[at]);
        if (code == OPERAND || code == '?')
            vector_push(&operands->list, arguments[at]);
        for (size_t i = 0; options[i].name; i++)
            if (described[i].val == code &&
                !set_option(&options[i], optarg ?: options[i].implied, error))
                return false;
    }
    while (optind < count) /* those after -- */
        vector_push(&operands->list, arguments[optind++]);
    return true;
}

#include "base/options.h"

#include "base/text.h"

#include <math.h>

void options_add(struct options *options, const struct option_spec *table)
{
    for (; table && table->name; table++)
        vector_push(&options->list, *table);
}

const struct option_spec *options_find(const struct options *options, const char *name)
{
    FOR_EACH (option, &options->list)
        if (!strcmp(option->name, name))
            return option;
    return NULL;
}

void options_free(struct options *options)
{
    free(options->list.items);
}

static bool set_choice(const struct option_spec *option, const char *value, struct error *error)
{
    const char *const *choices = option->choices;
    for (*option->choice = 0; choices[*option->choice]; ++*option->choice)
        if (!strcmp(choices[*option->choice], value))
            return true;
    fail_usage(error, "--%s cannot be '%s'; it takes %s", option->name, value, choices[0]);
    for (size_t i = 1; choices[i]; i++)
        fail_more(error, "%s %s", choices[i + 1] ? "," : " or", choices[i]);
    return false;
}

static bool set_number(const struct option_spec *option, const char *value, struct error *error)
{
    char *end;
    double number = *option->number = strtod(value, &end);
    bool is_whole_word =
        end > value && (!*end || (!strcmp(end, "%") && !strcmp(option->argument, "PCT")));
    return (is_whole_word && isfinite(number) && (option->positive ? number > 0 : number >= 0)) ||
           fail_usage(error, "--%s takes a number %s, not '%s'", option->name,
                      option->positive ? "above 0" : "of 0 or more", value);
}

bool option_set(const struct option_spec *option, const char *value, struct error *error)
{
    if (option->choice)
        return set_choice(option, value, error);
    if (option->number)
        return set_number(option, value, error);
    if (option->count)
        return text_to_count(text_of(value), option->count) ||
               fail_usage(error, "--%s takes a whole number, not '%s'", option->name, value);
    if (option->pairs && (value[0] == '=' || !strchr(value, '=')))
        return fail_usage(error, "--%s takes KEY=VALUE, not '%s'", option->name, value);
    double percent;
    if (option->pairs && text_ends(text_of(option->argument), "=PCT") &&
        !set_number(&(struct option_spec){option->name, "PCT", .number = &percent},
                    strchr(value, '=') + 1, error))
        return false;
    if (option->pairs || option->words)
        vector_push(&(option->pairs ?: option->words)->list, value);
    else if (option->text)
        *option->text = value;
    else
        *option->flag = true;
    return true;
}

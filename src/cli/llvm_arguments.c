#include "cli/llvm_arguments.h"

#include "base/input.h"

#include <unistd.h>

enum { MOST_RESPONSE_FILES = 1000 }; /* which ends a file that names itself */

void llvm_arguments_free(struct llvm_arguments *expanded)
{
    free(expanded->words.items);
    arena_free(&expanded->arena);
}

/* Takes a word as a shell would, with quotes and backslashes. */
static void take_word(struct text *text, struct buffer *word)
{
    char quote = '\0';
    for (word->size = 0; text->size && (quote || !is_blank(text->data[0]));
         *text = text_after(*text, 1)) {
        char c = text->data[0];
        if (c == '\\' && text->size > 1)
            buffer_add_byte(word, (*text = text_after(*text, 1)).data[0]);
        else if (quote ? c == quote : c == '"' || c == '\'')
            quote = (char)(quote ? '\0' : c);
        else
            buffer_add_byte(word, c);
    }
}

/* Puts the words of the file in place of the word at `position`. */
static bool splice_file(struct llvm_arguments *expanded, size_t position, struct context *context)
{
    const char *path = expanded->words.items[position] + 1;
    AUTO(input) input = {0};
    AUTO(buffer) word = {0};
    struct receipt receipt = {0};
    struct text text;
    if (!input_open(&input, path, &receipt) || !input_whole(&input, &text)) {
        context->error = input.error;
        return fail_in(&context->error, path);
    }
    context_add_input(context, path);
    AUTO_FREE char **old = expanded->words.items;
    size_t old_count = expanded->words.count;
    memset(&expanded->words, 0, sizeof expanded->words);
    for (size_t i = 0; i < position; i++)
        vector_push(&expanded->words, old[i]);
    while ((text = text_trim_start(text)).size) {
        take_word(&text, &word);
        vector_push(&expanded->words, arena_copy(&expanded->arena, word.data, word.size));
    }
    for (size_t i = position + 1; i < old_count; i++)
        vector_push(&expanded->words, old[i]);
    return true;
}

static bool is_among(struct text word, const char *const *words)
{
    while (*words && !text_is(word, *words))
        words++;
    return *words;
}

/* LLVM lets a flag have a truth value. NULL stands for a flag that is turned off. */
static char *spell_option(struct arena *arena, const struct option_spec *option, const char *value)
{
    static const char *const yes[] = {"=", "=1", "=true", "=True", "=TRUE", NULL};
    static const char *const no[] = {"=0", "=false", "=False", "=FALSE", NULL};
    if (option->flag && is_among(text_of(value), no))
        return NULL;
    return arena_printf(arena, "--%s%s", option->name,
                        option->flag && is_among(text_of(value), yes) ? "" : value);
}

static char *respell(struct arena *arena, const struct option_spec *options, char *word)
{
    struct text rest = text_of(word);
    if (!text_skip(&rest, "--") && !text_skip(&rest, "-"))
        return word;
    struct text name = text_take_until(&rest, "=");
    for (; options->name; options++)
        if (text_is(name, options->name) || (name.size == 1 && name.data[0] == options->letter))
            return spell_option(arena, options, text_end(name));
    return word;
}

static void respell_all(struct llvm_arguments *expanded, const struct option_spec *options)
{
    size_t kept = 1;
    bool only_operands = false;
    for (size_t i = 1; i < expanded->words.count; i++) {
        char *word = expanded->words.items[i];
        only_operands |= !strcmp(word, "--");
        word = only_operands ? word : respell(&expanded->arena, options, word);
        if (word)
            expanded->words.items[kept++] = word;
    }
    expanded->words.count = kept;
}

bool llvm_arguments_expand(struct llvm_arguments *expanded, const struct option_spec *options,
                           int count, char **arguments, struct context *context)
{
    for (int i = 0; i < count; i++)
        vector_push(&expanded->words, arguments[i]);
    for (size_t i = 1, files = 0; i < expanded->words.count;) {
        char *word = expanded->words.items[i];
        if (word[0] != '@' || access(word + 1, F_OK) != 0)
            i++;
        else if (++files > MOST_RESPONSE_FILES)
            return fail_for(&context->error, word + 1,
                            "more than %d files of arguments: one names itself",
                            MOST_RESPONSE_FILES);
        else if (!splice_file(expanded, i, context))
            return false;
    }
    respell_all(expanded, options);
    return true;
}

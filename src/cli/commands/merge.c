/* A stand-in for LLVM's merge-fdata, with its syntax, its messages and its exit codes. */
#include "ingest/merge.h"
#include "cli/arguments.h"
#include "cli/llvm_arguments.h"
#include "cli/messages.h"
#include "profile/sum.h"
#include "version.h"

static const char *const listing_names[] = {"none", "exec", "branches", NULL};

static void say_as_it_is(struct context *context, const char *line)
{
    (void)context;
    say_plainly("%s", line);
}

bool is_merge_fdata(const char *program)
{
    return text_starts(text_of(basename(program)), "merge-fdata");
}

static bool run(struct context *context, int count, char **arguments)
{
    AUTO(words) inputs = {0};
    AUTO(words) weighted = {0};
    struct merge_request request = {&inputs, &weighted,
                                    .takes_hidden = is_merge_fdata(arguments[0])};
    bool wants_help = false, wants_version = false, ignored_flag;
    const char *ignored;
    const struct option_spec table[] = {
        {"output", "FILE", "write to FILE, which may be one of the inputs", 'o',
         .text = &request.output},
        {"weighted-input", "W,FILE",
         "also read FILE, with its counts multiplied by the whole number W", .words = &weighted},
        {"quiet", NULL, "for YAML, write no merged profile", 'q', .flag = &request.quiet},
        {"print", NULL, "for YAML, list functions by that count on standard error",
         .choice = &request.listing, .choices = listing_names},
        {"on-conflict", NULL,
         "which version to keep of a function that differs between inputs (default refuse)",
         .choice = &request.policy, .choices = conflict_policy_names},
        {"text", NULL, "write LLVM's profiles as text even to a FILE named .profdata",
         .flag = &request.as_text},
        {"instr", NULL, "ignored: the kind of profile is told from its content",
         .flag = &ignored_flag},
        {"sample", NULL, "ignored likewise", .flag = &ignored_flag},
        {"db", "FILE", "ignored: merge uses no warehouse", .text = &ignored},
        {"version", NULL, "print the version", .flag = &wants_version},
        {"help", NULL, "print this help", 'h', .flag = &wants_help},
        {0},
    };
    AUTO(options) options = {0};
    AUTO(llvm_arguments) expanded = {0};
    options_add(&options, table);
    if (!llvm_arguments_expand(&expanded, table, count, arguments, context) ||
        !arguments_parse(&options, (int)expanded.words.count, expanded.words.items, &inputs,
                         &context->error))
        return false;
    if (wants_help)
        help_for_command(&merge_command, &options);
    else if (wants_version)
        puts("merge-fdata (profdb) " PROFDB_VERSION);
    return wants_help || wants_version || merge(context, &request);
}

static int merge_main(int count, char **arguments)
{
    AUTO(context) context = {.on_note = say_as_it_is};
    if (run(&context, count, arguments))
        return EXIT_SUCCESS;
    AUTO(buffer) where = {0};
    if (context.error.path[0])
        buffer_printf(&where, "'%s': ", context.error.path);
    buffer_add_location(&where, NULL, context.error.line);
    say_plainly("merge-fdata: %s%s.", buffer_string(&where), context.error.cause);
    return EXIT_ERROR;
}

const struct command merge_command = {
    .name = "merge",
    .operands = "INPUT...",
    .summary = "Merge BOLT's or LLVM's profiles with no warehouse, as merge-fdata does",
    .details =
        "An INPUT is a file, a directory, a pipe, a comma list, or @FILE for more arguments.\n"
        "Options take one dash or two. A link named merge-fdata runs this command.\n",
    .examples = "profdb merge -o merged.fdata profiles/\n"
                "profdb merge -q -print=exec a.yaml,b.yaml\n"
                "profdb merge --on-conflict hottest shards/*.yaml > merged.yaml\n"
                "profdb merge old.proftext --weighted-input 3,new.proftext -o app.proftext\n",
    .main = merge_main,
};

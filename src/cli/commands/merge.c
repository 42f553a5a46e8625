/* A stand-in for LLVM's merge-fdata, with its syntax, its messages and its exit codes. */
#include "base/output.h"
#include "base/sort.h"
#include "cli/command.h"
#include "cli/llvm_arguments.h"
#include "cli/messages.h"
#include "export/exporter.h"
#include "ingest/read_inputs.h"
#include "version.h"

#include <inttypes.h>

enum { PRINT_NONE, PRINT_EXEC, PRINT_BRANCHES };

static const char *const print_names[] = {"none", "exec", "branches", NULL};

static struct {
    const char *output, *ignored;
    int print, policy;
    bool quiet, help, version;
} settings;

static const struct option_spec options[] = {
    {"output", "FILE", "write to FILE, which may be one of the inputs", 'o',
     .text = &settings.output},
    {"quiet", NULL, "for YAML, write no merged profile", 'q', .flag = &settings.quiet},
    {"print", NULL, "for YAML, list functions by that count on standard error",
     .choice = &settings.print, .choices = print_names},
    {"on-conflict", NULL,
     "which shape to keep of a YAML function that differs between inputs (default refuse)",
     .choice = &settings.policy, .choices = conflict_policy_names},
    {"db", "FILE", "ignored: merge uses no warehouse", .text = &settings.ignored},
    {"version", NULL, "print the version", .flag = &settings.version},
    {"help", NULL, "print this help", 'h', .flag = &settings.help},
    {0},
};

struct listing {
    const struct profile *profile;
    int64_t *counts; /* by shape */
};

static const char *name_of(const struct listing *listing, uint32_t shape)
{
    return profile_symbol(listing->profile, listing->profile->shapes.items[shape].function).data;
}

static int compare_descending(const void *context, uint32_t a, uint32_t b)
{
    const struct listing *listing = context;
    return COMPARE(listing->counts[b], listing->counts[a])
               ?: strcmp(name_of(listing, b), name_of(listing, a));
}

static void list_functions(struct profile *profile)
{
    AUTO_FREE int64_t *counts = allocate(profile->shapes.count, sizeof *counts);
    for (size_t i = 0; settings.print == PRINT_EXEC && i < profile->shapes.count; i++)
        counts[i] = profile->shapes.items[i].entries;
    FOR_EACH (edge, &profile->edges)
        if (settings.print == PRINT_BRANCHES && edge->key.kind == EDGE_BRANCH)
            profile_count(profile, 0,
                          &counts[table_id(&profile->shapes,
                                           table_find(&profile->shapes, edge->key.from_fid))],
                          edge->count);

    const struct listing listing = {profile, counts};
    AUTO_FREE uint32_t *order = sort_positions(
        (struct ordering){profile->shapes.count, &listing, .compare = compare_descending});
    say_plainly("Functions sorted by %s count:",
                settings.print == PRINT_EXEC ? "execution" : "total branch");
    for (size_t i = 0; i < profile->shapes.count; i++)
        say_plainly("%s : %" PRId64, name_of(&listing, order[i]), counts[order[i]]);
}

static bool collect_inputs(const struct words *operands, struct files *files, struct error *error)
{
    FOR_EACH (operand, &operands->list) {
        for (struct text rest = text_of(*operand); rest.size;) {
            struct text path = text_take_until(&rest, ",");
            if (path.size &&
                !files_add(files, arena_copy(&files->arena, path.data, path.size), error))
                return false;
        }
    }
    if (!operands->list.count)
        return fail(
            error,
            "Not enough positional command line arguments specified: name at least one input");
    return files->paths.count || fail_for(error, operands->list.items[0], "no inputs");
}

static bool write_result(const struct profile *profile, struct error *error)
{
    AUTO(output) output = {0};
    return output_open(&output, settings.output, error) &&
           export_profile(exporter_named(profile->header.format), profile, 0, output.stream,
                          error) &&
           output_commit(&output, error);
}

static bool merge(const struct words *operands, struct error *error)
{
    AUTO(files) files = {0};
    AUTO(reading) reading = {0};
    const struct read_options how = {
        .bolt_only = true, .records_only = true, .policy = (enum conflict_policy)settings.policy};
    if (!collect_inputs(operands, &files, error) || !read_inputs(&files, &how, &reading, error))
        return false;
    struct profile *profile = reading.profile;
    bool is_yaml = same_string(profile->header.format, FORMAT_YAML);
    if (!is_yaml)
        say_plainly("Using legacy profile format.");
    for (size_t i = 0; is_yaml && i < files.paths.count; i++)
        say_plainly("Merging data from %s...", files.paths.items[i]);
    say_warnings(profile, "WARNING: ");
    if (!is_yaml && profile_is_empty(profile))
        return fail_for(error, operands->list.items[0],
                        "no records, and llvm-bolt rejects a profile without any");
    if (!(is_yaml && settings.quiet) && !write_result(profile, error))
        return false;

    if (!is_yaml)
        say_plainly("Profile from %zu files merged.", files.paths.count);
    else
        say_plainly("Data for %zu unique objects successfully merged.", profile->shapes.count);
    if (is_yaml && settings.print != PRINT_NONE)
        list_functions(profile);
    return true;
}

static int merge_main(int count, char **arguments)
{
    AUTO(llvm_arguments) expanded = {0};
    AUTO(words) operands = {0};
    struct error error;
    bool ok =
        llvm_arguments_expand(&expanded, options, count, arguments, &error) &&
        options_parse(options, (int)expanded.words.count, expanded.words.items, &operands, &error);
    if (ok && settings.help)
        help_for_command(&merge_command, options);
    else if (ok && settings.version)
        puts("merge-fdata (profdb) " PROFDB_VERSION);
    else
        ok = ok && merge(&operands, &error);
    if (ok)
        return EXIT_SUCCESS;

    AUTO(buffer) where = {0};
    if (error.path[0])
        buffer_printf(&where, "'%s': ", error.path);
    if (error.line)
        buffer_printf(&where, "line %" PRId64 ": ", error.line);
    say_plainly("merge-fdata: %s%s.", buffer_string(&where), error.cause);
    return EXIT_ERROR;
}

const struct command merge_command = {
    .name = "merge",
    .operands = "INPUT...",
    .summary = "Merge BOLT profiles with no warehouse, in place of merge-fdata",
    .details =
        "An INPUT is a file, a directory, a pipe, a comma list, or @FILE for more arguments.\n"
        "Options take one dash or two. A link named merge-fdata runs this command.\n",
    .examples = "profdb merge -o merged.fdata profiles/\n"
                "profdb merge -q -print=exec a.yaml,b.yaml\n"
                "profdb merge --on-conflict hottest shards/*.yaml > merged.yaml\n",
    .main = merge_main,
};

#include "source/tree.h"

#include "base/buffer.h"

#include <sys/stat.h>

bool source_check_directory(const char *directory, struct error *error)
{
    struct stat status;
    if (stat(directory, &status) != 0)
        return fail_errno(error, directory);
    return S_ISDIR(status.st_mode) || fail_for(error, directory, "--source takes a directory");
}

size_t heat_end_of_file(const struct rows *heat, size_t first)
{
    size_t end = first;
    while (end < rows_count(heat) &&
           same_string(rows_string(heat, end, "file"), rows_string(heat, first, "file")))
        end++;
    return end;
}

/* Links are followed first, so that neither they nor ".." lead out of the root. */
static char *resolve_under(const char *root, const char *relative)
{
    AUTO(buffer) joined = {0};
    buffer_printf(&joined, "%s/%s", root, relative);
    char *path = realpath(buffer_string(&joined), NULL);
    struct text rest = text_of(path);
    struct stat status;
    if (path && text_skip(&rest, root) && (text_starts(rest, "/") || !strcmp(root, "/")) &&
        stat(path, &status) == 0 && S_ISREG(status.st_mode))
        return path;
    free(path);
    return NULL;
}

static bool is_in_system_folder(const char *path)
{
    static const char *const folders[] = {"/usr/include/",       "/usr/lib/",
                                          "/usr/lib64/",         "/usr/local/go/",
                                          "/usr/local/include/", "/usr/local/lib/"};
    for (size_t i = 0; i < COUNT_OF(folders); i++)
        if (text_starts(text_of(path), folders[i]))
            return true;
    return false;
}

static bool is_system_library(const char *module)
{
    static const char *const names[] = {"ld-linux", "libc.so",       "libc++.so",   "libgcc_s.so",
                                        "libm.so",  "libpthread.so", "libstdc++.so"};
    for (size_t i = 0; i < COUNT_OF(names); i++)
        if (text_starts(text_of(module), names[i]))
            return true;
    return false;
}

/* A system's header is also inlined into the program, and the program's into its libraries. */
static void find_owner(struct source_match *match, const struct rows *heat, size_t end)
{
    bool only_in_system = true, only_in_libraries = true;
    for (size_t row = match->key; row < end; row++) {
        const char *module = rows_string(heat, row, "module") ?: "";
        only_in_system &= is_system_library(module);
        only_in_libraries &= text_ends(text_of(module), ".so") || strstr(module, ".so.");
    }
    match->is_of_system =
        only_in_system || is_in_system_folder(rows_string(heat, match->key, "file"));
    match->is_of_library = only_in_libraries || match->is_of_system;
}

static void match_file(struct source_tree *tree, const char *root, size_t first, size_t end)
{
    const char *recorded = rows_string(tree->heat, first, "file");
    for (const char *rest = recorded; *rest; rest += *rest != '\0') {
        struct source_match match = {first, resolve_under(root, rest), text_between(recorded, rest),
                                     strlen(rest)};
        if (match.path) {
            bool drops_folder = strspn(recorded, "./\\") < match.root.size;
            match.is_name_alone = drops_folder && !strpbrk(rest, "/\\");
            find_owner(&match, tree->heat, end);
            (void)table_intern(&tree->matches, match);
            return;
        }
        rest += strcspn(rest, "/\\");
    }
}

struct source_tree source_tree_new(const char *directory, const struct rows *heat)
{
    struct source_tree tree = {heat};
    AUTO_FREE char *root = realpath(directory, NULL);
    for (size_t first = 0, end; root && first < rows_count(heat); first = end) {
        end = heat_end_of_file(heat, first);
        match_file(&tree, root, first, end);
    }
    FOR_EACH (match, &tree.matches)
        FOR_EACH (other, &tree.matches)
            match->votes += text_equal(match->root, other->root);
    return tree;
}

void source_tree_free(struct source_tree *tree)
{
    FOR_EACH (match, &tree->matches)
        free(match->path);
    table_free(&tree->matches);
}

/* Whether `other` shows that the directory does not stand for the root of `own`. */
static bool refutes(const struct source_match *other, const struct source_match *own)
{
    bool is_rival = !strcmp(other->path, own->path);
    if (text_equal(other->root, own->root) || other->is_of_system)
        return false;
    if (is_rival && other->matched > own->matched)
        return true;
    if (own->is_of_library != other->is_of_library)
        return own->is_of_library && (is_rival || own->is_name_alone);
    return own->is_name_alone && own->votes == 1 && (is_rival || other->votes > 1);
}

const char *source_tree_find(const struct source_tree *tree, size_t first, const char **why)
{
    const struct source_match *own = table_find(&tree->matches, (uint64_t)first);
    if (!own) {
        *why = "not in the source directory";
        return NULL;
    }
    bool is_other_file = own->is_of_system && own->is_name_alone;
    FOR_EACH (other, &tree->matches)
        is_other_file |= refutes(other, own);
    *why = is_other_file ? "not in the source directory, which has only a file of the same name"
                         : NULL;
    return is_other_file ? NULL : own->path;
}

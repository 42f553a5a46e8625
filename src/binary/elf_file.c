/* Opening a binary, and finding its debug information where gdb would. */
#include "binary/elf_file.h"

#include <elfutils/libdwelf.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>
#include <zlib.h>

#define DEBUG_ROOT "/usr/lib/debug"

static void elf_file_free(struct elf_file *file)
{
    elf_end(file->elf);
    buffer_free(&file->build_id);
}

Elf_Scn *elf_file_section(const struct elf_file *file, const char *name)
{
    size_t names;
    if (elf_getshdrstrndx(file->elf, &names) != 0)
        return NULL;
    for (Elf_Scn *section = NULL; (section = elf_nextscn(file->elf, section));) {
        GElf_Shdr header;
        if (gelf_getshdr(section, &header) && header.sh_type != SHT_NOBITS &&
            same_string(elf_strptr(file->elf, names, header.sh_name), name))
            return section;
    }
    return NULL;
}

Elf_Scn *elf_file_debug_section(const struct elf_file *file, const char *ending)
{
    AUTO(buffer) plain = {0};
    AUTO(buffer) compressed = {0};
    buffer_printf(&plain, ".debug_%s", ending);
    buffer_printf(&compressed, ".zdebug_%s", ending);
    return elf_file_section(file, buffer_string(&plain))
               ?: elf_file_section(file, buffer_string(&compressed));
}

static bool map_file(struct elf_file *file, const char *path, struct error *error)
{
    struct stat status;
    int descriptor = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (descriptor < 0)
        return fail_errno(error, path);
    elf_version(EV_CURRENT);
    if (fstat(descriptor, &status) == 0 && S_ISREG(status.st_mode))
        file->elf = elf_begin(descriptor, ELF_C_READ_MMAP, NULL);
    bool is_elf = elf_kind(file->elf) == ELF_K_ELF && elf_cntl(file->elf, ELF_C_FDREAD) == 0;
    close(descriptor);
    return is_elf || fail_for(error, path, "not an ELF file");
}

static bool elf_file_open(struct elf_file *file, const char *path, struct error *error)
{
    GElf_Ehdr header;
    size_t sections;
    if (!map_file(file, path, error))
        return false;
    if (!gelf_getehdr(file->elf, &header) || elf_getshdrnum(file->elf, &sections) != 0 ||
        (header.e_shoff && !sections))
        return fail_for(error, path, "the ELF file is damaged or cut short");
    if (header.e_type != ET_EXEC && header.e_type != ET_DYN)
        return fail_for(error, path, "not a linked program or shared library");
    if (header.e_ident[EI_DATA] != ELFDATA2LSB)
        return fail_for(error, path, "a big-endian binary, which profdb does not read");
    const void *id;
    ssize_t size = dwelf_elf_gnu_build_id(file->elf, &id);
    for (ssize_t i = 0; i < size; i++)
        buffer_printf(&file->build_id, "%02x", ((const unsigned char *)id)[i]);
    buffer_string(&file->build_id);
    return true;
}

/* The search for a separate debug file. */
struct search {
    struct elf_file *program; /* the debug file takes its place */
    const char *link;         /* the name in its .gnu_debuglink, or NULL */
    GElf_Word checksum;       /* likewise */
    const char *stranger;     /* a file that was found, and belongs to another build */
    struct arena arena;
};

static void search_free(struct search *search)
{
    arena_free(&search->arena);
}

static bool belongs_to_program(const struct search *search, const struct elf_file *candidate)
{
    if (search->program->build_id.size)
        return text_equal(buffer_text(&candidate->build_id),
                          buffer_text(&search->program->build_id));
    size_t size = 0;
    const char *bytes = elf_rawfile(candidate->elf, &size);
    return crc32_z(0, (const Bytef *)bytes, size) == search->checksum;
}

/* Line tables are found through their units. */
static bool has_lines(const struct elf_file *file)
{
    return elf_file_debug_section(file, "line") && elf_file_debug_section(file, "info");
}

static bool try_debug_file(struct search *search, const char *path)
{
    AUTO(elf_file) candidate = {0};
    struct error ignored;
    if (!elf_file_open(&candidate, path, &ignored) || !has_lines(&candidate))
        return false;
    if (!belongs_to_program(search, &candidate)) {
        search->stranger = path;
        return false;
    }
    struct elf_file stripped = *search->program;
    *search->program = candidate;
    candidate = stripped;
    return true;
}

static bool try_build_id(struct search *search)
{
    const char *id = buffer_string(&search->program->build_id);
    return *id &&
           try_debug_file(search, arena_printf(&search->arena,
                                               DEBUG_ROOT "/.build-id/%.2s/%s.debug", id, id + 2));
}

static bool try_link(struct search *search, const char *path)
{
    static const struct {
        const char *before, *after; /* the program's directory */
    } places[] = {{"", ""}, {"", "/.debug"}, {DEBUG_ROOT, ""}};
    AUTO_FREE char *directory = realpath(path, NULL);
    if (!search->link || !directory)
        return false;
    *strrchr(directory, '/') = '\0';
    for (size_t i = 0; i < COUNT_OF(places); i++)
        if (try_debug_file(search, arena_printf(&search->arena, "%s%s%s/%s", places[i].before,
                                                directory, places[i].after, search->link)))
            return true;
    return false;
}

static bool find_debug_information(struct elf_file *file, const char *path, struct error *error)
{
    AUTO(search) search = {file};
    search.link = dwelf_elf_gnu_debuglink(file->elf, &search.checksum);
    if (has_lines(file) || try_build_id(&search) || try_link(&search, path))
        return true;
    fail_for(error, path, "no debug information: it is stripped, or was built without -g");
    if (search.stranger)
        return fail_more(error, "; the debug file %s is of another build", search.stranger);
    return search.link && fail_more(error, "; its debug file %s was not found", search.link);
}

static bool check_not_rewritten(const struct elf_file *file, const char *path, struct error *error)
{
    if (elf_file_section(file, ".note.bolt_info"))
        return fail_for(error, path,
                        "BOLT has rewritten this binary, and moved its code: give the binary that "
                        "went into llvm-bolt");
    return true;
}

struct binary *binary_open(const char *path, struct error *error)
{
    struct binary *binary = allocate(1, sizeof *binary);
    binary->path = path;
    if (elf_file_open(&binary->file, path, error) &&
        check_not_rewritten(&binary->file, path, error) &&
        find_debug_information(&binary->file, path, error) &&
        (elf_file_section(&binary->file, ".symtab") ||
         fail_for(error, path, "no symbol table: it is stripped")))
        return binary;
    binary_close(binary);
    return NULL;
}

struct binary *binary_open_for_names(const char *path, struct error *error)
{
    struct binary *binary = allocate(1, sizeof *binary);
    struct elf_file *file = &binary->file;
    struct error ignored;
    binary->path = path;
    if (elf_file_open(file, path, error)) {
        if (!elf_file_section(file, ".symtab"))
            find_debug_information(file, path, &ignored);
        binary_list_functions(binary, elf_file_section(file, ".symtab")
                                          ?: elf_file_section(file, ".dynsym"));
        if (binary->functions.count)
            return binary;
        fail_for(error, path, "no symbol table: it is stripped");
    }
    binary_close(binary);
    return NULL;
}

void binary_close(struct binary *binary)
{
    if (!binary)
        return;
    elf_file_free(&binary->file);
    table_free(&binary->symbols);
    free(binary->functions.items);
    free(binary);
}

const char *binary_build_id(const struct binary *binary)
{
    return binary->file.build_id.size ? binary->file.build_id.data : NULL;
}

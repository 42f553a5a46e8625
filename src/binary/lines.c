/* From addresses to lines. libdw says which units hold them, and only those are decoded. */
#include "base/pipeline.h"
#include "binary/elf_file.h"
#include "binary/line_table.h"
#include "profile/name_parts.h"

#include <dwarf.h>
#include <gelf.h>
#include <inttypes.h>
#include <sys/param.h>

struct lookup {
    const struct binary *binary;
    Dwarf *dwarf;
    struct line_search search;
    Dwarf_CU *unit; /* the last one taken */
    bool took_all;
    const char *damage; /* what libdw says of a unit that it cannot read */
    /* For folding */
    struct profile *profile;
    uint32_t *spans;
    struct error *error;
};

struct job {
    Dwarf_Word offset; /* of the unit's line table */
    const char *directory;
    struct line_table table;
    bool is_read;
};

static bool holds_an_address(const struct lookup *self, Dwarf_Die *unit)
{
    struct addresses addresses = self->search.addresses;
    Dwarf_Addr base, start, end;
    ptrdiff_t position = 0;
    while ((position = dwarf_ranges(unit, position, &base, &start, &end)) > 0) {
        size_t first =
            start < self->search.first_code ? addresses.count : addresses_from(addresses, start);
        if (first < addresses.count && addresses.items[first] < end)
            return true;
    }
    return position < 0; /* then its line table has to tell */
}

static bool take_unit(void *context, void *slot)
{
    struct lookup *self = context;
    struct job *job = slot;
    while (!self->took_all) {
        Dwarf_Die unit;
        Dwarf_Attribute value;
        int status = dwarf_get_units(self->dwarf, self->unit, &self->unit, NULL, NULL, &unit, NULL);
        self->took_all = status != 0;
        self->damage = status < 0 ? dwarf_errmsg(-1) : NULL;
        if (status == 0 &&
            dwarf_formudata(dwarf_attr(&unit, DW_AT_stmt_list, &value), &job->offset) == 0 &&
            holds_an_address(self, &unit)) {
            job->directory = dwarf_formstring(dwarf_attr(&unit, DW_AT_comp_dir, &value));
            return true;
        }
    }
    return false;
}

static void read_unit(void *context, void *slot)
{
    const struct lookup *self = context;
    struct job *job = slot;
    job->is_read =
        line_table_read(&job->table, &self->search, job->offset, text_of(job->directory));
}

static uint32_t intern_file(struct profile *profile, const struct line_table *table, uint32_t file)
{
    AUTO(buffer) path = {0};
    AUTO(buffer) clean = {0};
    line_table_path(table, file, &path);
    path_clean(buffer_text(&path), &clean);
    return profile_intern(profile, buffer_text(&clean));
}

/* Where the linker has made one function of several, the first unit counts. */
static bool add_unit(void *context, void *slot)
{
    struct lookup *self = context;
    const struct job *job = slot;
    if (!job->is_read)
        return fail_for(self->error, self->binary->path,
                        "the line table at 0x%" PRIx64 " of .debug_line is damaged", job->offset);
    AUTO_FREE uint32_t *files = allocate(job->table.files.list.count, sizeof *files);
    FOR_EACH (match, &job->table.matches) {
        if (self->spans[match->address])
            continue;
        uint32_t *file = &files[match->file];
        *file = *file ?: intern_file(self->profile, &job->table, match->file);
        if (*file)
            self->spans[match->address] =
                profile_span(self->profile, (struct span_key){*file, match->line});
    }
    return true;
}

static void release_job(void *slot)
{
    line_table_free(&((struct job *)slot)->table);
}

/* Opening the file with libdw has decompressed it. */
static struct text debug_section(const struct elf_file *file, const char *ending)
{
    Elf_Data *data = elf_getdata(elf_file_debug_section(file, ending), NULL);
    return data && data->d_buf ? (struct text){data->d_buf, data->d_size} : text_of("");
}

static uint64_t first_code_address(Elf *elf)
{
    uint64_t first = UINT64_MAX;
    GElf_Shdr header;
    for (Elf_Scn *section = NULL; (section = elf_nextscn(elf, section));)
        if (gelf_getshdr(section, &header) && header.sh_flags & SHF_EXECINSTR)
            first = MIN(first, header.sh_addr);
    return first;
}

static bool fail_to_read(const struct lookup *self, const char *cause)
{
    return fail_for(self->error, self->binary->path,
                    "libdw cannot read the debug information, which is damaged or compressed in a "
                    "way that it does not know: %s",
                    cause);
}

static bool look_up(struct lookup *self, struct addresses addresses)
{
    const struct elf_file *file = &self->binary->file;
    if (!self->dwarf)
        return fail_to_read(self, dwarf_errmsg(-1));
    self->search =
        (struct line_search){debug_section(file, "line"), debug_section(file, "line_str"),
                             debug_section(file, "str"), first_code_address(file->elf), addresses};
    return pipeline_run((struct pipeline){self, sizeof(struct job), take_unit, read_unit, add_unit,
                                          release_job}) &&
           (!self->damage || fail_to_read(self, self->damage));
}

uint32_t *binary_find_lines(struct binary *binary, struct addresses addresses,
                            struct profile *profile, struct error *error)
{
    struct lookup self = {binary, dwarf_begin_elf(binary->file.elf, DWARF_C_READ, NULL),
                          .profile = profile, .spans = allocate(addresses.count, sizeof(uint32_t)),
                          .error = error};
    bool found = look_up(&self, addresses);
    dwarf_end(self.dwarf);
    if (found)
        return self.spans;
    free(self.spans);
    return NULL;
}

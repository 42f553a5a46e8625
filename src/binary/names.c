/* Which function of a binary an address lies in. */
#include "base/sort.h"
#include "binary/elf_file.h"

#include <gelf.h>

/* Of the names of one function, the shortest is most often the public one. It comes last. */
static int compare_functions(const void *first, const void *second)
{
    const struct named_code *a = first, *b = second;
    return COMPARE(a->extent.address, b->extent.address)
               ?: COMPARE(strlen(b->name), strlen(a->name))
                      ?: strcmp(b->name, a->name);
}

static uint64_t first_loaded_address(Elf *elf)
{
    GElf_Phdr segment;
    for (int i = 0; gelf_getphdr(elf, i, &segment); i++)
        if (segment.p_type == PT_LOAD)
            return segment.p_vaddr;
    return 0;
}

void binary_list_functions(struct binary *binary, Elf_Scn *symbols)
{
    Elf_Data *data = elf_getdata(symbols, NULL);
    uint64_t base = first_loaded_address(binary->file.elf);
    GElf_Shdr header;
    GElf_Sym entry;
    if (!gelf_getshdr(symbols, &header))
        return;
    for (int i = 0; gelf_getsym(data, i, &entry); i++) {
        const char *name = elf_strptr(binary->file.elf, header.sh_link, entry.st_name);
        int type = GELF_ST_TYPE(entry.st_info);
        if ((type == STT_FUNC || type == STT_GNU_IFUNC) && entry.st_size && name && *name)
            vector_push(&binary->functions,
                        (struct named_code){name, {entry.st_value - base, entry.st_size}});
    }
    if (binary->functions.count)
        qsort(binary->functions.items, binary->functions.count, sizeof *binary->functions.items,
              compare_functions);
}

const char *binary_name_at(const struct binary *binary, uint64_t offset)
{
    size_t low = 0, high = binary->functions.count;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (binary->functions.items[middle].extent.address <= offset)
            low = middle + 1;
        else
            high = middle;
    }
    const struct named_code *code = low ? &binary->functions.items[low - 1] : NULL;
    return code && offset - code->extent.address < code->extent.size ? code->name : NULL;
}

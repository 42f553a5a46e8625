/*
 * A binary's symbols under the names that BOLT gives them. It numbers the local symbols of one name
 * in the order of their addresses, once as name/N and once more, file by file, as name/file/N.
 */
#include "base/sort.h"
#include "binary/elf_file.h"

#include <gelf.h>

struct locals {
    VECTOR(struct symbol) list;
};

static void locals_free(struct locals *locals)
{
    free(locals->list.items);
}

static int compare_addresses(const void *context, uint32_t a, uint32_t b)
{
    const struct symbol *symbols = context;
    return COMPARE(symbols[a].extent.address, symbols[b].extent.address) ?: COMPARE(a, b);
}

static void add_numbered(struct binary *binary, struct symbol symbol)
{
    symbol.key.number = 1;
    symbol.key.number = ++table_intern(&binary->symbols, symbol)->namesakes;
    (void)table_intern(&binary->symbols, symbol);
}

static void add_locals(struct binary *binary, const struct locals *locals)
{
    AUTO_FREE uint32_t *order = sort_positions(
        (struct ordering){locals->list.count, locals->list.items, .compare = compare_addresses});
    for (size_t i = 0; i < locals->list.count; i++) {
        struct symbol symbol = locals->list.items[order[i]];
        if (symbol.key.file)
            add_numbered(binary, symbol);
        symbol.key.file = 0;
        add_numbered(binary, symbol);
    }
}

static void read_symbols(struct binary *binary)
{
    Elf_Scn *section = elf_file_section(&binary->file, ".symtab");
    Elf_Data *data = elf_getdata(section, NULL);
    GElf_Shdr header;
    GElf_Sym entry;
    AUTO(locals) locals = {0};
    uint64_t file = 0;
    if (!gelf_getshdr(section, &header))
        return;
    for (int i = 0; gelf_getsym(data, i, &entry); i++) {
        struct text name = text_of(elf_strptr(binary->file.elf, header.sh_link, entry.st_name));
        int type = GELF_ST_TYPE(entry.st_info);
        if (type == STT_FILE)
            file = name.size ? text_digest(name) : 0;
        if (type == STT_FILE || type == STT_TLS || entry.st_shndx == SHN_UNDEF || !name.size)
            continue;
        struct symbol symbol = {{text_digest(name)}, {entry.st_value, entry.st_size}};
        if (GELF_ST_BIND(entry.st_info) != STB_LOCAL) {
            (void)table_intern(&binary->symbols, symbol);
            continue;
        }
        symbol.key.file = type == STT_FUNC ? file : 0;
        vector_push(&locals.list, symbol);
    }
    add_locals(binary, &locals);
}

static const struct symbol *find_local(const struct binary *binary, struct text name)
{
    int64_t number;
    if (!text_to_count(text_drop_while(&name, DIGITS), &number) || !text_drop(&name, "/"))
        return NULL;
    struct symbol_key key = {text_digest(name), 0, (uint64_t)number};
    const struct symbol *found = table_find(&binary->symbols, key);
    /* Both the name and the file may hold slashes. */
    for (struct text file = name; !found && text_find(file, "/");) {
        const char *slash = text_end(text_take_until(&file, "/"));
        key.name = text_digest(text_between(name.data, slash));
        key.file = text_digest(file);
        found = table_find(&binary->symbols, key);
    }
    return found;
}

const struct code_extent *binary_find_symbol(struct binary *binary, struct text name)
{
    if (!binary->symbols.count)
        read_symbols(binary);
    const struct symbol *found =
        table_find(&binary->symbols, (struct symbol_key){text_digest(name)})
            ?: find_local(binary, name);
    return found ? &found->extent : NULL;
}

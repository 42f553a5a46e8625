#include "binary/line_table.h"

#include <dwarf.h>
#include <limits.h>

/* Reading past the end gives zeros, and is noticed afterwards. */
struct cursor {
    struct text rest;
    bool failed;
};

static inline struct text take_bytes(struct cursor *cursor, uint64_t size)
{
    cursor->failed |= size > cursor->rest.size;
    struct text taken = {cursor->rest.data, size > cursor->rest.size ? cursor->rest.size : size};
    cursor->rest = text_after(cursor->rest, taken.size);
    return taken;
}

static inline uint64_t take_fixed(struct cursor *cursor, size_t size)
{
    struct text bytes = take_bytes(cursor, size);
    uint64_t number = 0;
    while (bytes.size)
        number = number << CHAR_BIT | (unsigned char)bytes.data[--bytes.size];
    return number;
}

static inline unsigned take_byte(struct cursor *cursor)
{
    if (!cursor->rest.size) {
        cursor->failed = true;
        return 0;
    }
    cursor->rest.size--;
    return (unsigned char)*cursor->rest.data++;
}

/* LEB128. A negative number comes as its two's complement. */
static inline uint64_t take_number(struct cursor *cursor, bool is_signed)
{
    enum { MORE = 0x80, SIGN = 0x40, BITS = 7, WIDTH = 64 };
    uint64_t number = 0;
    unsigned shift = 0, byte;
    do {
        byte = take_byte(cursor);
        number |= (uint64_t)(byte & (MORE - 1)) << shift;
        shift += BITS;
    } while (byte & MORE && shift < WIDTH);
    return is_signed && byte & SIGN && shift < WIDTH ? number | UINT64_MAX << shift : number;
}

static struct text take_string(struct cursor *cursor)
{
    struct text string = take_bytes(cursor, strnlen(cursor->rest.data, cursor->rest.size));
    take_byte(cursor);
    return string;
}

struct decoder {
    struct line_table *table;
    const struct line_search *search;
    struct cursor header, program;
    size_t offset_size;
    unsigned instruction_size, opcode_base;
    struct step {
        uint32_t address;
        int32_t line;
    } steps[UCHAR_MAX + 1];     /* by special opcode */
    struct text operand_counts; /* of the standard opcodes, from 1 */
};

static struct text take_shared_string(struct decoder *self, struct text section)
{
    struct cursor strings = {section};
    take_bytes(&strings, take_fixed(&self->header, self->offset_size));
    struct text string = take_string(&strings);
    self->header.failed |= strings.failed;
    return string;
}

/* A value is a name or a number, so it fits an entry. */
static struct path_entry take_value(struct decoder *self, uint64_t form)
{
    enum { DIGEST_SIZE = 16 };
    struct cursor *header = &self->header;
    switch (form) {
    case DW_FORM_string:
        return (struct path_entry){take_string(header)};
    case DW_FORM_line_strp:
        return (struct path_entry){take_shared_string(self, self->search->line_strings)};
    case DW_FORM_strp:
        return (struct path_entry){take_shared_string(self, self->search->strings)};
    case DW_FORM_udata:
        return (struct path_entry){text_of(""), take_number(header, false)};
    case DW_FORM_data1:
        return (struct path_entry){text_of(""), take_fixed(header, sizeof(uint8_t))};
    case DW_FORM_data2:
        return (struct path_entry){text_of(""), take_fixed(header, sizeof(uint16_t))};
    case DW_FORM_data4:
        return (struct path_entry){text_of(""), take_fixed(header, sizeof(uint32_t))};
    case DW_FORM_data8:
        return (struct path_entry){text_of(""), take_fixed(header, sizeof(uint64_t))};
    case DW_FORM_data16:
        return (struct path_entry){take_bytes(header, DIGEST_SIZE)};
    case DW_FORM_block:
        return (struct path_entry){take_bytes(header, take_number(header, false))};
    default:
        header->failed = true;
        return (struct path_entry){text_of("")};
    }
}

/* DWARF 5 first says what each entry is made of. */
static void read_described_entries(struct decoder *self, struct path_entries *entries)
{
    struct cursor *header = &self->header;
    unsigned fields = take_byte(header);
    const struct cursor description = *header;
    for (unsigned i = 0; i < 2 * fields; i++)
        take_number(header, false);
    for (uint64_t left = take_number(header, false); left && fields && !header->failed; left--) {
        struct path_entry entry = {text_of("")};
        struct cursor field = description;
        for (unsigned i = 0; i < fields; i++) {
            uint64_t content = take_number(&field, false);
            struct path_entry value = take_value(self, take_number(&field, false));
            if (content == DW_LNCT_path)
                entry.name = value.name;
            else if (content == DW_LNCT_directory_index)
                entry.directory = value.directory;
        }
        vector_push(&entries->list, entry);
    }
}

/* Before DWARF 5, both lists count from 1. */
static void read_plain_entries(struct decoder *self, struct text directory)
{
    struct cursor *header = &self->header;
    vector_push(&self->table->directories.list, (struct path_entry){directory});
    for (struct text name; (name = take_string(header)).size;)
        vector_push(&self->table->directories.list, (struct path_entry){name});
    vector_push(&self->table->files.list, (struct path_entry){text_of("")});
    for (struct text name; (name = take_string(header)).size;) {
        vector_push(&self->table->files.list,
                    (struct path_entry){name, take_number(header, false)});
        take_number(header, false); /* its time */
        take_number(header, false); /* its size */
    }
}

static void read_opcodes(struct decoder *self)
{
    struct cursor *header = &self->header;
    int line_base = (int)take_byte(header), line_range = (int)take_byte(header);
    line_base -= line_base > SCHAR_MAX ? UCHAR_MAX + 1 : 0;
    self->opcode_base = take_byte(header);
    self->operand_counts = take_bytes(header, self->opcode_base - 1);
    header->failed |= !line_range;
    for (unsigned opcode = self->opcode_base; line_range && opcode <= UCHAR_MAX; opcode++) {
        div_t parts = div((int)(opcode - self->opcode_base), line_range);
        self->steps[opcode] =
            (struct step){(unsigned)parts.quot * self->instruction_size, line_base + parts.rem};
    }
}

static bool read_header(struct decoder *self, uint64_t offset, struct text directory)
{
    struct cursor section = {self->search->lines}, *header = &self->header;
    take_bytes(&section, offset);
    uint64_t length = take_fixed(&section, self->offset_size = sizeof(uint32_t));
    if (length == UINT32_MAX)
        length = take_fixed(&section, self->offset_size = sizeof(uint64_t));
    self->program.rest = take_bytes(&section, length);
    uint64_t version = take_fixed(&self->program, sizeof(uint16_t));
    take_bytes(&self->program, version >= 5 ? 2 : 0); /* the sizes of addresses and segments */
    header->rest = take_bytes(&self->program, take_fixed(&self->program, self->offset_size));
    self->instruction_size = take_byte(header);
    take_bytes(header, version >= 4 ? 2 : 1); /* operations an instruction, and is_stmt */
    read_opcodes(self);
    if (version >= 5) {
        read_described_entries(self, &self->table->directories);
        read_described_entries(self, &self->table->files);
    } else {
        read_plain_entries(self, directory);
    }
    return !section.failed && !header->failed && version >= 2 && version <= 5;
}

size_t addresses_from(struct addresses addresses, uint64_t address)
{
    size_t low = 0, high = addresses.count;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (addresses.items[middle] < address)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

/* A run of rows with rising addresses. Each row holds up to the address of the next. */
struct sequence {
    uint64_t address, file, line; /* of the row to come */
    uint64_t last_file, last_line;
    bool has_rows;
    size_t next; /* the first address searched for that no row has passed */
};

static const struct sequence fresh_sequence = {.file = 1, .line = 1};

ALWAYS_INLINE void add_row(const struct decoder *self, struct sequence *sequence)
{
    const struct addresses *wanted = &self->search->addresses;
    if (!sequence->has_rows)
        sequence->next = sequence->address < self->search->first_code
                             ? wanted->count
                             : addresses_from(*wanted, sequence->address);
    for (; sequence->next < wanted->count && wanted->items[sequence->next] < sequence->address;
         sequence->next++)
        if (sequence->last_file < self->table->files.list.count)
            vector_push(&self->table->matches,
                        (struct line_match){(uint32_t)sequence->next, (uint32_t)sequence->last_file,
                                            (uint32_t)sequence->last_line});
    sequence->has_rows = true;
    sequence->last_file = sequence->file;
    sequence->last_line = sequence->line;
}

ALWAYS_INLINE void run_extended(const struct decoder *self, struct cursor *program,
                                struct sequence *sequence)
{
    struct cursor operation = {take_bytes(program, take_number(program, false))};
    unsigned opcode = take_byte(&operation);
    if (opcode == DW_LNE_set_address) {
        sequence->address = take_fixed(&operation, operation.rest.size);
    } else if (opcode == DW_LNE_end_sequence) {
        add_row(self, sequence);
        *sequence = fresh_sequence;
    }
}

ALWAYS_INLINE void run_standard(const struct decoder *self, unsigned opcode, struct cursor *program,
                                struct sequence *sequence)
{
    switch (opcode) {
    case DW_LNS_copy:
        add_row(self, sequence);
        break;
    case DW_LNS_advance_pc:
        sequence->address += take_number(program, false) * self->instruction_size;
        break;
    case DW_LNS_advance_line:
        sequence->line += take_number(program, true);
        break;
    case DW_LNS_set_file:
        sequence->file = take_number(program, false);
        break;
    case DW_LNS_const_add_pc:
        sequence->address += self->steps[UCHAR_MAX].address;
        break;
    case DW_LNS_fixed_advance_pc:
        sequence->address += take_fixed(program, sizeof(uint16_t));
        break;
    default:
        for (unsigned left = (unsigned char)self->operand_counts.data[opcode - 1]; left; left--)
            take_number(program, false);
    }
}

static bool run_program(const struct decoder *self)
{
    struct cursor program = self->program;
    struct sequence sequence = fresh_sequence;
    while (program.rest.size) {
        unsigned opcode = take_byte(&program);
        if (opcode >= self->opcode_base) {
            sequence.address += self->steps[opcode].address;
            sequence.line += (uint64_t)self->steps[opcode].line;
            add_row(self, &sequence);
        } else if (opcode) {
            run_standard(self, opcode, &program, &sequence);
        } else {
            run_extended(self, &program, &sequence);
        }
    }
    return !program.failed;
}

bool line_table_read(struct line_table *table, const struct line_search *search, uint64_t offset,
                     struct text directory)
{
    struct decoder self = {table, search};
    table->directories.list.count = table->files.list.count = table->matches.count = 0;
    return read_header(&self, offset, directory) && run_program(&self);
}

/* An absolute path starts again. */
static void add_to_path(struct buffer *path, struct text part)
{
    if (text_starts(part, "/"))
        path->size = 0;
    if (path->size && part.size && !text_ends(buffer_text(path), "/"))
        buffer_add_byte(path, '/');
    buffer_add_text(path, part);
}

void line_table_path(const struct line_table *table, uint32_t file, struct buffer *path)
{
    const struct path_entry *entry = &table->files.list.items[file];
    path->size = 0;
    if (entry->name.size && entry->directory < table->directories.list.count) {
        add_to_path(path, table->directories.list.items[0].name);
        if (entry->directory)
            add_to_path(path, table->directories.list.items[entry->directory].name);
    }
    add_to_path(path, entry->name);
}

void line_table_free(struct line_table *table)
{
    free(table->directories.list.items);
    free(table->files.list.items);
    free(table->matches.items);
}

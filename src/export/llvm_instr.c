/* LLVM's instrumented profiles, as `llvm-profdata merge --text` writes them. */
#include "export/pgo_tree.h"
#include "profile/pgo.h"

/* LLVM keeps the most frequent. */
enum { MOST_VALUES_AT_A_SITE = 255 };

static inline void add_number(struct buffer *text, const char *lead, uint64_t number)
{
    buffer_add(text, lead);
    buffer_add_decimal(text, number);
    buffer_add_byte(text, '\n');
}

static void add_flags(struct buffer *text, const struct header *header)
{
    static const struct {
        const char *flag, *comment;
    } flags[] = {
        {PGO_CS_IR, "CSIR level Instrumentation Flag"},
        {PGO_IR, "IR level Instrumentation Flag"},
        {PGO_ENTRY_FIRST, "Always instrument the function entry block"},
        {PGO_LOOP_ENTRIES, "Always instrument the loop entry blocks"},
        {PGO_COVERAGE, "Instrument block coverage"},
    };
    for (size_t i = 0; i < COUNT_OF(flags); i++) {
        bool is_implied = same_string(flags[i].flag, PGO_IR) && header_has_flag(header, PGO_CS_IR);
        if (header_has_flag(header, flags[i].flag) && !is_implied)
            buffer_printf(text, "# %s\n:%s\n", flags[i].comment, flags[i].flag);
    }
}

static void add_traces(struct buffer *text, struct pgo_siblings *top)
{
    const struct pgo_record *stream = pgo_take(top, PGO_STREAM);
    if (!stream)
        return;
    add_number(text, ":temporal_prof_traces\n# Num Temporal Profile Traces:\n",
               pgo_count(*top, PGO_TRACE));
    add_number(text, "# Temporal Profile Trace Stream Size:\n", (uint64_t)stream->count);
    for (const struct pgo_record *trace; (trace = pgo_take(top, PGO_TRACE));) {
        add_number(text, "# Weight:\n", (uint64_t)trace->count);
        for (struct text rest = pgo_name(top->tree->profile, trace); rest.size;) {
            struct text name = text_trim(text_take_until(&rest, ","));
            buffer_add_text(text, name);
            buffer_add(text, name.size ? "," : "");
        }
        buffer_add_byte(text, '\n');
    }
    buffer_add_byte(text, '\n');
}

static void add_bitmap(struct buffer *text, struct pgo_siblings *children)
{
    size_t count = pgo_count(*children, PGO_BITMAP);
    if (!count)
        return;
    buffer_printf(text, "# Num Bitmap Bytes:\n$%zu\n# Bitmap Byte Values:\n", count);
    for (const struct pgo_record *byte; (byte = pgo_take(children, PGO_BITMAP));)
        buffer_printf(text, "0x%x\n", (unsigned)byte->count);
    buffer_add_byte(text, '\n');
}

static void add_site(struct buffer *text, struct pgo_siblings values)
{
    if (values.end - values.next > MOST_VALUES_AT_A_SITE)
        values.end = values.next + MOST_VALUES_AT_A_SITE;
    add_number(text, "", pgo_count(values, PGO_VALUE));
    for (const struct pgo_record *value; (value = pgo_take(&values, PGO_VALUE));) {
        buffer_add_text(text, pgo_name(values.tree->profile, value));
        add_number(text, ":", (uint64_t)value->count);
    }
}

static void add_sites(struct buffer *text, struct pgo_siblings sites)
{
    static const char *const names[VALUE_KINDS] = {"IndirectCallTarget", "MemOPSize",
                                                   "VTableTarget"};
    size_t counts[VALUE_KINDS] = {0}, kinds = 0;
    const struct pgo_record *site;
    for (struct pgo_siblings rest = sites; (site = pgo_take(&rest, PGO_SITE));)
        kinds += !counts[site->key.discriminator % VALUE_KINDS]++;
    if (kinds)
        add_number(text, "# Num Value Kinds:\n", kinds);
    while ((site = pgo_take(&sites, PGO_SITE))) {
        unsigned kind = site->key.discriminator % VALUE_KINDS;
        if (!site->key.place)
            buffer_printf(text, "# ValueKind = IPVK_%s:\n%u\n# NumValueSites:\n%zu\n", names[kind],
                          kind, counts[kind]);
        add_site(text, pgo_children(sites.tree, site));
    }
}

static void add_functions(struct pgo_siblings functions, struct buffer *text)
{
    for (const struct pgo_record *function; (function = pgo_take(&functions, PGO_FUNCTION));) {
        struct pgo_siblings children = pgo_children(functions.tree, function);
        buffer_add_text(text, pgo_name(functions.tree->profile, function));
        add_number(text, "\n# Func Hash:\n", function->key.hash);
        add_number(text, "# Num Counters:\n", pgo_count(children, PGO_COUNTER));
        buffer_add(text, "# Counter Values:\n");
        if (function->attributes && pgo_take(&children, PGO_COUNTER))
            add_number(text, "", function->attributes == PGO_HOT ? UINT64_MAX : UINT64_MAX - 1);
        for (const struct pgo_record *counter; (counter = pgo_take(&children, PGO_COUNTER));)
            add_number(text, "", (uint64_t)counter->count);
        add_bitmap(text, &children);
        add_sites(text, children);
        buffer_add_byte(text, '\n');
    }
}

static bool write_instr(struct export *export)
{
    AUTO(pgo_tree) tree = {0};
    if (!pgo_tree_open(&tree, export, &llvm_instr_exporter))
        return false;
    struct pgo_siblings top = pgo_children(&tree, NULL);
    add_flags(&export->text, &export->profile->header);
    add_traces(&export->text, &top);
    pgo_write_functions(export, top, add_functions);
    return true;
}

const struct exporter llvm_instr_exporter = {"llvm-instr", write_instr};

#include "importers/jfr/frames.h"

#include "importers/common/stacks.h"

/* A hidden class, such as a lambda's, ends in an address or a hash or both, which are new in each
 * run: Shop$$Lambda$87+0x00007f3c5c04a000/1831932724. No other part of a name starts with a digit.
 */
static struct text without_address(struct text class)
{
    for (struct text rest = class;; class = rest) {
        struct text number = text_drop_while(&rest, HEX_DIGITS);
        if (!(text_drop(&rest, "0x") || text_only(number, DIGITS)) ||
            !text_drop_while(&rest, "/.+").size)
            return class;
    }
}

/* A recording names no source file. This is the one that javac asks for: java/util/HashMap.java. */
static void add_source_file(struct buffer *file, struct text class)
{
    const char *own_name = module_of_path(class).data;
    const char *nested = memchr(own_name, '$', (size_t)(text_end(class) - own_name));
    if (nested == own_name)
        return;
    buffer_add_text(file, nested ? text_between(class.data, nested) : class);
    buffer_add(file, ".java");
}

static bool record_method(struct import *import, struct text class, struct text method,
                          struct text descriptor, uint32_t *function)
{
    AUTO(buffer) symbol = {0};
    AUTO(buffer) file = {0};
    class = without_address(class);
    for (size_t i = 0; i < class.size; i++)
        buffer_add_byte(&symbol, (char)(class.data[i] == '/' ? '.' : class.data[i]));
    buffer_add_byte(&symbol, '.');
    buffer_add_text(&symbol, method);
    size_t name_size = symbol.size;
    buffer_add_text(&symbol, descriptor);
    add_source_file(&file, class);
    struct named_function named = {
        buffer_text(&symbol), {symbol.data, name_size}, .file = buffer_text(&file)};
    return record_function(import, named, function);
}

/* async-profiler writes native code as a method of its library, which returns a class of no name.
 */
static bool is_native(struct text class, struct text descriptor)
{
    return !class.size || text_ends(descriptor, ")L;");
}

static bool name_function(const struct jfr_chunk *chunk, struct jfr_value reference,
                          uint32_t *function)
{
    struct jfr_record method, type;
    if (!jfr_follow(chunk, reference, &method) ||
        !jfr_follow(chunk, method.values[JFR_TYPE], &type))
        return false;
    AUTO(buffer) class = {0};
    AUTO(buffer) name = {0};
    AUTO(buffer) descriptor = {0};
    jfr_add_text(chunk, type.values[JFR_NAME], &class);
    jfr_add_text(chunk, method.values[JFR_NAME], &name);
    jfr_add_text(chunk, method.values[JFR_DESCRIPTOR], &descriptor);
    if (!name.size)
        buffer_add(&name, "[unknown]");
    if (!is_native(buffer_text(&class), buffer_text(&descriptor)))
        return record_method(chunk->import, buffer_text(&class), buffer_text(&name),
                             buffer_text(&descriptor), function);
    struct named_function named = {buffer_text(&name),
                                   .module = module_of_path(buffer_text(&class))};
    return record_function(chunk->import, named, function);
}

static bool name_thread(const struct jfr_chunk *chunk, struct jfr_value reference, uint32_t *string)
{
    struct jfr_record thread;
    if (!jfr_follow(chunk, reference, &thread))
        return false;
    AUTO(buffer) name = {0};
    jfr_add_text(chunk, thread.values[JFR_JAVA_NAME], &name);
    if (!name.size)
        jfr_add_text(chunk, thread.values[JFR_SYSTEM_NAME], &name);
    return import_name(chunk->import, buffer_text(&name), string);
}

static bool tell_inlined(const struct jfr_chunk *chunk, struct jfr_value frame_type,
                         uint32_t *inlined)
{
    AUTO(buffer) description = {0};
    jfr_add_text(chunk, frame_type, &description);
    *inlined = text_is(buffer_text(&description), "Inlined");
    return true;
}

/* Works out a constant's meaning only once. */
static bool recall(const struct jfr_chunk *chunk, struct jfr_value reference,
                   jfr_interpreter *interpret, uint32_t *meaning)
{
    struct jfr_constant *constant = jfr_constant(chunk, reference);
    if (!constant)
        return interpret(chunk, reference, meaning);
    if (constant->interpreted_by != interpret && !interpret(chunk, reference, &constant->meaning))
        return false;
    constant->interpreted_by = interpret;
    *meaning = constant->meaning;
    return true;
}

static bool push_frame(const struct jfr_chunk *chunk, const struct jfr_record *frame,
                       struct stack *stack)
{
    struct profile *profile = chunk->import->profile;
    struct stack_entry entry = {0};
    uint32_t inlined;
    if (!recall(chunk, frame->values[JFR_METHOD], name_function, &entry.function) ||
        !recall(chunk, frame->values[JFR_TYPE], tell_inlined, &inlined))
        return false;
    entry.inlined = inlined;
    uint32_t file =
        profile->spans.items[profile->functions.items[entry.function].key.span].key.file;
    uint64_t line = frame->values[JFR_LINE].number; /* 0 or -1 if it is unknown */
    if (file && line && line <= INT32_MAX)
        entry.span = profile_span(profile, (struct span_key){file, (uint32_t)line});
    return stack_push(chunk->import, stack, entry);
}

bool jfr_find_leaf(const struct jfr_chunk *chunk, struct jfr_value thread, struct jfr_value stack,
                   struct jfr_leaf *leaf)
{
    struct jfr_record trace, frame;
    uint32_t thread_name;
    if (!recall(chunk, thread, name_thread, &thread_name) || !jfr_follow(chunk, stack, &trace))
        return false;
    *leaf = (struct jfr_leaf){.depth = trace.values[JFR_FRAMES].number,
                              .is_truncated = trace.values[JFR_TRUNCATED].number,
                              .has_gaps = stack.number && !jfr_constant(chunk, stack)};
    AUTO(stack) path = {0};
    for (struct jfr_value frames = trace.values[JFR_FRAMES]; frames.bytes.size;) {
        if (!jfr_take_record(chunk, &frames.bytes, frames.field->type, &frame) ||
            !push_frame(chunk, &frame, &path))
            return false;
        leaf->has_gaps |= !jfr_constant(chunk, frame.values[JFR_METHOD]);
    }
    if (path.entries.count) /* truncation may have taken its host */
        vector_last(&path.entries)->inlined = false;
    leaf->frame = stack_take_frame(chunk->import, &path, thread_name);
    return true;
}

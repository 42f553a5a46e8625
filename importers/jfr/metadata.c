#include "importers/jfr/metadata.h"

/* The description is a tree of elements, as in XML. These are the attributes that matter. */
struct element {
    const char *tag, *name, *id, *class, *pooled, *dimension;
    uint64_t children;
};

static enum jfr_role role_of(const char *name)
{
    static const struct {
        const char *name;
        enum jfr_role role;
    } roles[] = {
        {"sampledThread", JFR_THREAD},
        {"eventThread", JFR_THREAD},
        {"stackTrace", JFR_STACK},
        {"weight", JFR_WEIGHT},
        {"allocationSize", JFR_OBJECT_SIZE},
        {"tlabSize", JFR_BUFFER_SIZE},
        {"samples", JFR_SAMPLES},
        {"javaName", JFR_JAVA_NAME},
        {"osName", JFR_SYSTEM_NAME},
        {"truncated", JFR_TRUNCATED},
        {"frames", JFR_FRAMES},
        {"method", JFR_METHOD},
        {"lineNumber", JFR_LINE},
        {"type", JFR_TYPE},
        {"name", JFR_NAME},
        {"descriptor", JFR_DESCRIPTOR},
        {"size", JFR_WEIGHT},
        {"startTime", JFR_START},
        {"duration", JFR_DURATION},
        {"samplingPeriod", JFR_PERIOD},
        {"state", JFR_STATE},
        {"id", JFR_ID},
        {"value", JFR_VALUE},
    };
    for (size_t i = 0; i < COUNT_OF(roles); i++)
        if (same_string(name, roles[i].name))
            return roles[i].role;
    return JFR_UNREAD;
}

static enum jfr_form form_of(const char *name)
{
    static const struct {
        const char *name;
        enum jfr_form form;
    } forms[] = {
        {"long", JFR_INTEGER}, {"int", JFR_INTEGER},   {"short", JFR_INTEGER},
        {"char", JFR_INTEGER}, {"byte", JFR_BYTE},     {"boolean", JFR_BYTE},
        {"float", JFR_FLOAT},  {"double", JFR_DOUBLE}, {"java.lang.String", JFR_STRING},
    };
    for (size_t i = 0; i < COUNT_OF(forms); i++)
        if (same_string(name, forms[i].name))
            return forms[i].form;
    return JFR_RECORD;
}

static bool take_strings(struct text *rest, struct jfr_metadata *metadata)
{
    AUTO(buffer) decoded = {0};
    uint64_t count;
    if (!jfr_take_integer(rest, &count))
        return false;
    for (struct jfr_string string; count; count--) {
        if (!jfr_take_string(rest, &string))
            return false;
        decoded.size = 0;
        jfr_add_string(&decoded, string);
        vector_push(&metadata->strings,
                    decoded.size ? arena_string(&metadata->arena, buffer_string(&decoded)) : "");
    }
    return true;
}

static bool take_word(struct text *rest, const struct jfr_metadata *metadata, const char **word)
{
    uint64_t number;
    if (!jfr_take_integer(rest, &number) || number >= metadata->strings.count)
        return false;
    *word = metadata->strings.items[number];
    return true;
}

static bool take_element(struct text *rest, const struct jfr_metadata *metadata,
                         struct element *element)
{
    uint64_t attributes;
    if (!take_word(rest, metadata, &element->tag) || !jfr_take_integer(rest, &attributes))
        return false;
    for (const char *key, *value; attributes; attributes--) {
        if (!take_word(rest, metadata, &key) || !take_word(rest, metadata, &value))
            return false;
        if (same_string(key, "name"))
            element->name = value;
        else if (same_string(key, "id"))
            element->id = value;
        else if (same_string(key, "class"))
            element->class = value;
        else if (same_string(key, "constantPool"))
            element->pooled = value;
        else if (same_string(key, "dimension"))
            element->dimension = value;
    }
    return jfr_take_integer(rest, &element->children) && element->children <= rest->size;
}

static bool parse_id(const char *digits, uint64_t *id)
{
    struct text rest = text_of(digits);
    return text_take_digits(&rest, 10, id) && !rest.size;
}

static bool add_type(struct jfr_metadata *metadata, const struct element *element)
{
    struct text name = text_of(element->name);
    text_skip(&name, "com.oracle."); /* of JDK 9 and 10 */
    struct jfr_type type = {
        .name = name.data, .form = form_of(element->name), .first_field = metadata->fields.count};
    size_t known = metadata->types.count;
    return parse_id(element->id, &type.key) && table_intern_id(&metadata->types, type) == known;
}

static bool add_field(struct jfr_metadata *metadata, const struct element *element)
{
    struct jfr_field field = {.role = role_of(element->name),
                              .is_array = same_string(element->dimension, "1"),
                              .is_pooled = same_string(element->pooled, "true")};
    if (!metadata->types.count || !parse_id(element->class, &field.type_id))
        return false;
    vector_push(&metadata->fields, field);
    vector_last(&metadata->types)->field_count++;
    return true;
}

bool jfr_take_metadata(struct text *rest, struct jfr_metadata *metadata)
{
    enum { UNREAD_INTEGERS = 3 }; /* a time, a duration and an id */
    if (!jfr_skip_integers(rest, UNREAD_INTEGERS) || !take_strings(rest, metadata))
        return false;
    /* Children follow their parent, so a field belongs to the last class before it. */
    for (uint64_t awaited = 1; awaited; awaited--) {
        struct element element = {0};
        if (!take_element(rest, metadata, &element) ||
            (same_string(element.tag, "class") && !add_type(metadata, &element)) ||
            (same_string(element.tag, "field") && !add_field(metadata, &element)))
            return false;
        awaited += element.children;
    }
    FOR_EACH (field, &metadata->fields) {
        field->type = table_find(&metadata->types, field->type_id);
        if (!field->type)
            return false;
    }
    return true;
}

const struct jfr_type *jfr_type_named(const struct jfr_metadata *metadata, const char *name)
{
    FOR_EACH (type, &metadata->types)
        if (same_string(type->name, name))
            return type;
    return NULL;
}

void jfr_metadata_free(struct jfr_metadata *metadata)
{
    table_free(&metadata->types);
    free(metadata->fields.items);
    free(metadata->strings.items);
    arena_free(&metadata->arena);
}

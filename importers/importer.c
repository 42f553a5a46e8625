#include "importers/importer.h"

#include "base/bounds.h"

bool import_fail(struct import *import, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    fail_at_line(import->error, import->input->line, format, arguments);
    va_end(arguments);
    return false;
}

bool import_name(struct import *import, struct text name, uint32_t *string)
{
    if (name.size > LIMIT_NAME_MIB * MEBIBYTE)
        return import_fail(import, "a name is longer than the limit of %d MiB", LIMIT_NAME_MIB);
    size_t known = import->profile->strings.count;
    *string = profile_intern(import->profile, name);
    if (*string == known && memchr(name.data, '\0', name.size))
        return import_fail(import, "a name holds a NUL byte");
    return true;
}

bool import_check(struct import *import)
{
    if (profile_check(import->profile, import->error))
        return true;
    import->error->line = import->input->line;
    return false;
}

bool import_next_profile(struct import *import)
{
    struct profile *profile = import->profile;
    import->profile = profile_new();
    if (sum_add(import->earlier, profile, NULL, import->error))
        return true;
    import->error->line = import->input->line;
    return false;
}

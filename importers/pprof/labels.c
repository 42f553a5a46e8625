#include "importers/pprof/labels.h"

static bool intern(struct pprof_labels *labels, const struct pprof_index *index, struct text user,
                   uint64_t number, uint32_t *string)
{
    struct text text;
    if (!labels->strings)
        labels->strings = allocate(index->strings.count, sizeof *labels->strings);
    if (!pprof_string(index, user, number, &text) ||
        (!labels->strings[number] && !import_name(index->import, text, &labels->strings[number])))
        return false;
    *string = labels->strings[number];
    return true;
}

static bool read_label(struct pprof_labels *labels, const struct pprof_index *index,
                       struct text message)
{
    uint64_t fields[LABEL_FIELDS];
    struct label_set_key label = {0};
    if (!pprof_integers(index, message, fields, LABEL_FIELDS))
        return false;
    if (fields[LABEL_TEXT] && !(intern(labels, index, message, fields[LABEL_NAME], &label.name) &&
                                intern(labels, index, message, fields[LABEL_TEXT], &label.value)))
        return false;
    if (label.name && label.value)
        vector_push(&labels->list, label);
    return true;
}

static int compare_strings(const struct profile *profile, uint32_t a, uint32_t b)
{
    return a == b ? 0 : strcmp(profile_string(profile, a), profile_string(profile, b));
}

static int by_name_and_value(const void *first, const void *second, void *profile)
{
    const struct label_set_key *a = first, *b = second;
    return compare_strings(profile, a->name, b->name)
               ?: compare_strings(profile, a->value, b->value);
}

bool pprof_read_labels(struct pprof_labels *labels, const struct pprof_index *index,
                       struct text sample, uint32_t *set)
{
    struct profile *profile = index->import->profile;
    labels->list.count = 0;
    for (struct text message; pprof_take(&sample, SAMPLE_LABEL, &message);)
        if (!read_label(labels, index, message))
            return false;
    if (labels->list.count)
        qsort_r(labels->list.items, labels->list.count, sizeof *labels->list.items,
                by_name_and_value, profile);
    *set = 0;
    FOR_EACH (label, &labels->list) {
        struct label_set_key last = profile->label_sets.items[*set].key;
        if (label->name != last.name || label->value != last.value)
            *set =
                profile_label_set(profile, (struct label_set_key){*set, label->name, label->value});
    }
    return true;
}

void pprof_labels_free(struct pprof_labels *labels)
{
    free(labels->strings);
    free(labels->list.items);
}

/* The text labels of pprof's samples. Numeric ones, such as an allocation's size, are skipped. */
#pragma once

#include "importers/pprof/index.h"

/* What is kept from sample to sample. */
struct pprof_labels {
    uint32_t *strings; /* for each of the file's strings, that of the profile once it is used */
    VECTOR(struct label_set_key) list; /* of one sample, not yet chained */
};

/* Gives the label set of a sample, whatever the order of its labels. */
bool pprof_read_labels(struct pprof_labels *labels, const struct pprof_index *index,
                       struct text sample, uint32_t *set);
void pprof_labels_free(struct pprof_labels *labels);

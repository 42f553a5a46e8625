/* Step 9: what a judgement comes to as a whole. Figures are in percent of the base's total. */
#pragma once

#include "compare/naming.h"

struct net {
    double all;    /* the change on equal work, without what is ignored */
    double open;   /* that, without what is accepted */
    double spread; /* that, without the rises that are large enough to have a verdict */
    double
        detectable; /* the smallest rise of a typical hot function that is seen; NAN if none is */
    bool is_slower; /* `open` is a real rise that passes --min-impact */
    bool is_spread_thinly; /* `spread` is a regression in itself */
};

/* Without `names`, nothing is ignored. */
struct net net_of(const struct judgement *judgement, const struct naming *names);

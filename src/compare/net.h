/* What a judgement comes to as a whole. Figures are in percent of the base's total. */
#pragma once

#include "compare/naming.h"

/* Without `names`, nothing is ignored. The net is that of self costs, which do not overlap. */
struct net net_of(const struct judgement *judgement, const struct naming *names);

/* The smallest rise of a typical hot function that would be seen, or NAN if none would. */
double least_detectable(const struct judgement *judgement);

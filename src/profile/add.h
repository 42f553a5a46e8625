/* Arithmetic on whole profiles. Nothing here asks whether they belong together: see sum.h. */
#pragma once

#include "profile/profile.h"

/* What becomes of the YAML functions of a profile when it is added to that of another build. */
struct fate {
    uint32_t key; /* the function's fid */
    uint32_t fid; /* its fid in the sum, for itself and as a callee; 0 if it has none there */
    bool kept;    /* whether its blocks and edges are added */
};

/* Where one of its calls is in the sum, and what it calls there. */
struct call_fate {
    uint32_t offset, to_fid;
    bool kept;
};

struct renumbering {
    TABLE(struct fate) fates;
    bool same_binary; /* if so, a callee's fid that has no entry still means the same */
    const struct call_fate *calls; /* by edge, or NULL if calls stay where they are */
};

/* `renumbering` may be NULL. */
static inline struct fate renumbering_fate(const struct renumbering *renumbering, uint32_t fid)
{
    const struct fate *fate = renumbering ? table_find(&renumbering->fates, fid) : NULL;
    if (fate)
        return *fate;
    return (struct fate){fid, !renumbering || renumbering->same_binary ? fid : 0, true};
}

/* Adds the header and every record of `part`. `renumbering` may be NULL. */
void profile_add(struct profile *sum, const struct profile *part,
                 const struct renumbering *renumbering);

void profile_add_warnings(struct profile *sum, const struct profile *part);

/* Sets every figure that adds up to figure * multiplier / divisor, rounded. */
void profile_scale(struct profile *profile, long double multiplier, int64_t divisor);

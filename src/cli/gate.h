/* The options that diff and changes share: what counts as a change, and when to exit with 3. */
#pragma once

#include "cli/session.h"
#include "compare/compare.h"

/* For a command's `more_options`. */
extern const struct option_spec gate_options[];

/* What those options say, for the session's metric. */
struct compare_options gate_settings(const struct session *session);

/* Sets the exit status if --fail asks for that on any of these rows. */
void gate_judge(struct session *session, const struct rows *judged);

/* Both sides of a comparison, selected, and the metric chosen for them. */
bool select_sides(struct session *session, const char *base_text, const char *new_text,
                  struct runs *base, struct runs *new);

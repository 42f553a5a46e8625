/* What a page is about: the runs of one series, or a suite of several. */
#pragma once

#include "compare/suite.h"

struct view {
    struct request request; /* it owns nothing */
    struct query whole;
    bool is_suite;
    struct suite suite;
};

/* Resolves the request's runs. The view must not move afterwards. */
bool view_open(struct view *view, struct context *context, const struct request *request);
void view_free(struct view *view);

/* The series of a suite that the context names, or its only one. NULL, with an error, for none. */
const struct suite_series *view_chosen_series(struct view *view);

/* Prepares the query of one series. Runs that hold results alone leave it with no metric. */
bool view_prepare(struct query *query);

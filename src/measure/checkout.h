/*
 * Commits, built in a scratch directory.
 *
 * The user's repository is only read: each tree is a repository of its own that borrows its
 * objects. All are built and run at one path, and wait under another name in between.
 */
#pragma once

#include "measure/child.h"
#include "source/repository.h"

struct workshop {
    struct repository *repository;
    const struct scratch *scratch;
    const char *setup;  /* a line of shell, or NULL */
    const char *prefix; /* the folder within a tree that commands run in */
    const char *commit; /* whose tree is at the path */
};

/* The folder that commands run in. */
const char *workshop_directory(const struct workshop *workshop);
/* Brings the commit's tree to the path, and builds it the first time. PROCESS_FAILED says that it
 * does not build. */
enum process_outcome workshop_bring(struct workshop *workshop, const char *commit);

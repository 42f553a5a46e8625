#!/bin/sh
# A nightly job for a suite: stores the night's profiles, judges each benchmark against its pinned
# baseline, and writes a comment to comment.md. Exits with 3 on a regression or a missing benchmark,
# and otherwise with 1 on an error. A benchmark's first night becomes its baseline.
#
# usage: nightly.sh NAME BUILD FOLDER
#
# FOLDER holds one folder of profiles for each benchmark, which names its series.
# Keep the warehouse ($PROFDB, else ./profiles.db) from night to night.
#
# To accept one function's rise:  profdb accept FUNCTION '*/latest' --reason TEXT
# To move one baseline on:        profdb set baseline SERIES/latest --update
set -eu
name=$1 build=$2 folder=$3
unset PROFDB_SERIES
: >comment.md

pin_first_night() {
    pinned=$(profdb sql --format csv --param "series='$1'" "SELECT count(*) AS pinned
        FROM run_sets JOIN runs ON id = run_id WHERE run_set = 'baseline' AND series = :series")
    if [ "$(echo "$pinned" | tail -n 1)" -eq 0 ]; then
        profdb set baseline --update -- "$1/$name"
    fi
}

# One broken benchmark must not hide what happened to the others.
status=0
for profiles in "$folder"/*/; do
    series=$(basename -- "$profiles")
    if profdb ingest --series "$series" --name "$name" --build "$build" --replace -- "$profiles"; then
        pin_first_night "$series"
    else
        status=1
    fi
done

profdb diff '*/@baseline' "*/$name" --fail --format markdown >comment.md || status=$?
if [ "$status" -eq 3 ]; then
    printf '\n### Lasting changes\n\n' >>comment.md
    profdb changes -n 10 --format markdown >>comment.md || true
fi
exit "$status"

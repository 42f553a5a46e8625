#!/bin/sh
# A nightly job: stores the night's profiles, judges them against a pinned baseline, and writes a
# comment to comment.md. Exits with 3 on a regression. The first night becomes the baseline.
#
# usage: nightly.sh NAME BUILD PROFILE...
#
# Keep the warehouse ($PROFDB, else ./profiles.db) from night to night. To accept a change:
#     profdb set baseline nightly/latest
set -eu
name=$1 build=$2
shift 2
export PROFDB_SERIES="${PROFDB_SERIES:-nightly}"

profdb ingest --name "$name" --build "$build" --replace "$@"

sets=$(profdb set --format csv)
if ! echo "$sets" | grep -q '^baseline,'; then
    profdb set baseline "$name"
fi

status=0
profdb diff @baseline "$name" --fail --max-total 10 --format markdown >comment.md || status=$?
if [ "$status" -eq 3 ]; then
    printf '\n### Lasting changes\n\n' >>comment.md
    profdb changes -n 10 --format markdown >>comment.md
fi
exit "$status"

#!/bin/sh
# How the two warehouses here were made: make.sh PROFDB-0.1.0 PROFDB-0.2.0, in this folder.
set -eu
export PROFDB=version-1.db
for input in inputs/*; do
    name=$(basename "$input")
    "$1" ingest "$input" --series "${name%%.*}" --name whole --keep-source
    "$1" ingest "$input" --series "${name%%.*}" --name pruned --time 2026-01-01
done
"$1" ingest inputs/sound.yaml.gz --series unkept --name whole

cp version-1.db version-2.db
export PROFDB=version-2.db
for input in inputs/*; do
    name=$(basename "$input")
    "$2" prune --series "${name%%.*}" --keep-last 1 --detail-only
    "$2" archive --series "${name%%.*}" --keep-last 0
done
"$2" accept f scaled/whole --reason meant
"$2" ingest inputs/scaled.yaml --series later --name pruned
"$2" ingest inputs/unnamed.pb --series later --name whole
"$2" prune --series later --keep-last 1 --detail-only
zstd -19 --rm -f version-1.db version-2.db

#!/usr/bin/env python3
"""Turns the project's SQL and the report's assets into C strings.

usage: embed.py OUTPUT.c OUTPUT.h FILE...

queries/top.sql becomes query_top, and src/report/page/main.js becomes report_main_js. A file in
src/store/sql/ holds several, each after a "-- name: X" line: those of read.sql become sql_read_X.
The numbered files in schema/ also make up the list schema_migrations.
"""
import re
import sys
from collections.abc import Iterator
from pathlib import Path

PREFIXES = {"queries": "query", "schema": "schema", "sql": "sql", "page": "report",
            "docs": "docs"}


def pieces(path: Path) -> Iterator[tuple[str, str]]:
    stem = path.stem if path.suffix == ".sql" else path.name
    name = re.sub(r"\W", "_", f"{PREFIXES[path.parent.name]}_{stem}")
    whole, *sections = re.split(r"(?m)^-- name: (\w+)\n", path.read_text(encoding="utf-8"))
    if not sections:
        yield name, whole
    for section, text in zip(sections[::2], sections[1::2]):
        yield f"{name}_{section}", text


def literal(text: str) -> str:
    def escaped(line: bytes) -> str:
        return re.sub(rb'[^ -~]|["\\?]', lambda byte: b"\\%03o" % byte[0][0], line).decode()

    return "".join(f'\n    "{escaped(line)}"' for line in text.encode().splitlines(keepends=True))


def main() -> None:
    source, header, *inputs = map(Path, sys.argv[1:])
    texts = dict(sorted(piece for path in inputs for piece in pieces(path)))
    migrations = [name for name in texts if re.match(r"schema_\d", name)]
    header.write_text(
        "#pragma once\n"
        + "".join(f"extern const char {name}[];\n" for name in texts)
        + "extern const char *const schema_migrations[];\n")
    source.write_text(
        f'#include "{header.name}"\n'
        + "".join(f"const char {name}[] ={literal(text)};\n" for name, text in texts.items())
        + f"const char *const schema_migrations[] = {{{', '.join(migrations)}, 0}};\n")


if __name__ == "__main__":
    main()

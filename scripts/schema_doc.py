#!/usr/bin/env python3
"""Prints docs/schema.md, which is made from the comments in schema/*.sql.

usage: scripts/schema_doc.py > docs/schema.md

The comment above a CREATE describes the table or view. The comment at the end of a column's last
line describes the column.
"""
import re
from collections.abc import Iterator
from pathlib import Path

SCHEMA = Path(__file__).resolve().parent.parent / "schema"
DEFINITION = re.compile(
    r"((?:^--.*\n)+)(?:DROP .*\n)?CREATE (TABLE|VIEW) (\w+) .*\n((?s:.*?))^(?:\) STRICT|FROM )",
    re.MULTILINE)
ADDED_COLUMN = re.compile(r"(?m)^ALTER TABLE (\w+) ADD COLUMN (.*?); *(-- .*)")

INTRODUCTION = """\
# Schema

<!-- Made by scripts/schema_doc.py from the comments in schema/. Edit those. -->

A warehouse is an ordinary SQLite database. The sqlite3 shell, Python and Datasette read every
table and view with no extension, but for the detail of
[archived runs](sql-functions.md#archived-runs). Start from the views; the [cookbook](cookbook.md)
shows how.

- **Unknown is NULL, never 0.** fdata has no inclusive cost, and a sampler has no call counts.
- **Run names repeat across series.** Filter by `series` too, or by `run_id`.
- **Filter a grouped view with a literal or a parameter.** SQLite then reads only that run or set.
  With a subquery or a join as the filter, `ranking`, `call_graph`, `deltas` and the `merged_*`
  views are first worked out for every run.
- **Offsets and hashes are 64-bit patterns,** so large ones look negative. Print them with
  `printf('%x', place)`.
- **A key cannot be NULL,** so the tables use 0 for "none" in theirs. The views show NULL.
"""


def columns(body: str) -> Iterator[tuple[str, str]]:
    """Each column's SQL, which may take several lines, and its comment."""
    for sql, comment in re.findall(r"((?s:.*?))-- (.*)", body):
        yield sql.strip().rstrip(","), comment


def row(*cells: str) -> str:
    return "| " + " | ".join(cells) + " |"


def table_lines(body: str) -> Iterator[str]:
    yield from (row("Column", "Type", "Holds"), "|---|---|---|")
    for sql, comment in columns(body):
        name, kind = sql.split()[:2]
        yield row(f"`{name}`", kind.lower(), comment)
    if key := re.search(r"PRIMARY KEY \((.*)\)", body):
        yield f"\nKey: `{key[1]}`."


def view_lines(body: str) -> Iterator[str]:
    yield from (row("Column", "Holds"), "|---|---|")
    for sql, comment in columns(body):
        yield row("`" + re.split(r"\W", sql)[-1] + "`", comment)


def main() -> None:
    sql = "".join(path.read_text(encoding="utf-8") for path in sorted(SCHEMA.glob("*.sql")))
    for table, column, comment in ADDED_COLUMN.findall(sql):
        sql = re.sub(rf"(?s)(CREATE TABLE {table} .*?\n)(?=    (PRIMARY KEY|UNIQUE) \(|\) STRICT)",
                     rf"\1    {column}, {comment}\n", sql, count=1)
    print(INTRODUCTION, end="")
    for wanted, title, lines in ("VIEW", "Views", view_lines), ("TABLE", "Tables", table_lines):
        print(f"\n## {title}")
        for comment, kind, name, body in DEFINITION.findall(sql):
            if kind == wanted:
                print(f"\n### {name}\n")
                print(re.sub(r"(?m)^-- ?", "", comment))
                print("\n".join(lines(body)))


if __name__ == "__main__":
    main()

#!/usr/bin/env python3
"""Renews the parts of docs/commands.md that are made from the program's help.

usage: scripts/commands_doc.py PROFDB [PAGE]

Each such part stands between <!-- help: NAME --> and <!-- end -->. The rest of the page is kept.
A new command gets a section at the end. An option that several commands describe in the same
words is described once, among the shared options.
"""
import re
import sys
import textwrap
from collections import Counter
from collections.abc import Iterable, Iterator
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
sys.path.insert(0, str(ROOT / "install"))
from manual import entries, sections  # noqa: E402

Entry = tuple[str, str]
PART = re.compile(r"(?s)<!-- help: ([\w -]+) -->\n.*?<!-- end -->")
CODE = re.compile(r"`[^`]*`|[$@][A-Z]+|[^\s`]*[*<][^\s`]*(?<![.,;])")
EVERYWHERE = ("--db", "--help")


def markdown(text: str) -> str:
    """Words that Markdown would take for markup become code."""
    return CODE.sub(lambda word: f"`{word[0].strip('`')}`", text)


def wrapped(text: str) -> str:
    return textwrap.fill(text, 100, break_long_words=False, break_on_hyphens=False)


def table(heading: str, rows: Iterable[Entry]) -> str:
    cells = ((f"`{term}`", markdown(description)) for term, description in rows)
    lines = (" | ".join(cell.replace("|", "\\|") for cell in row) for row in cells)
    return f"| {heading} | Does |\n|---|---|" + "".join(f"\n| {line} |" for line in lines)


def long_name(term: str) -> str:
    return str(re.findall(r"--[\w-]+", term)[0])


def options_part(options: list[Entry], users: Counter[Entry]) -> Iterator[str]:
    if own := [option for option in options if users[option] == 1]:
        yield table("Option", own)
    names = [long_name(option[0]) for option in options if users[option] > 1]
    if shared := [f"`{name}`" for name in names if name not in EVERYWHERE]:
        yield wrapped(f"[Shared options](#shared-options): {', '.join(shared)}.")


def command_part(help_text: list[Entry], users: Counter[Entry]) -> Iterator[str]:
    prose = [body for title, body in help_text if not title]
    titled = dict(help_text)
    yield f"    {titled['Usage']}"
    yield wrapped(markdown(" ".join(body for body in prose if not body.startswith("  "))))
    yield from (textwrap.indent(body, "  ") for body in prose if body.startswith("  "))
    yield from options_part(entries(titled["Options"]), users)


def renewed(page: str, program: str) -> str:
    overview = dict(sections(program))
    helps = {name: list(sections(program, name)) for name, _ in entries(overview["Commands"])}
    users = Counter(option for text in helps.values() for option in entries(dict(text)["Options"]))

    parts = {name: "\n\n".join(command_part(text, users)) for name, text in helps.items()}
    page += "".join(f"\n## {name}\n\n<!-- help: {name} -->\n<!-- end -->\n"
                    for name in parts if name not in PART.findall(page))
    parts["all commands"] = wrapped(", ".join(f"[`{name}`](#{name})" for name in helps))
    parts["shared options"] = table("Option", (option for option in users if users[option] > 1))
    parts["environment"] = table("Variable", entries(overview["Environment"]))
    if gone := set(PART.findall(page)) - set(parts):
        raise SystemExit(f"the help has no {', '.join(sorted(gone))}: take it out of the page")
    return PART.sub(lambda part: f"<!-- help: {part[1]} -->\n\n{parts[part[1]]}\n\n<!-- end -->",
                    page)


def main(program: str, page: str | Path = ROOT / "docs" / "commands.md") -> None:
    text = renewed(Path(page).read_text(encoding="utf-8"), program)
    Path(page).write_text(text, encoding="utf-8")


if __name__ == "__main__":
    if len(sys.argv) not in (2, 3):
        raise SystemExit(__doc__)
    main(*sys.argv[1:])

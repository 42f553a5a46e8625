#!/usr/bin/env python3
"""Writes the man page from what the program's --help prints, so that the two cannot disagree.

usage: manual.py PROFDB > profdb.1

scripts/commands_doc.py reads the help with the same functions.
"""
import re
import subprocess
import sys
from collections.abc import Iterator

ENTRY = re.compile(r"(?m)^  (\S.*?)(?: {2,}|\n {25})(\S.*(?:\n {25}\S.*)*)")


def output_of(*command: str) -> str:
    return subprocess.run(command, check=True, capture_output=True, encoding="utf-8").stdout.strip()


def sections(program: str, *command: str) -> Iterator[tuple[str, str]]:
    """Each paragraph of a help text, and its title if it has one."""
    for block in output_of(program, *command, "--help").split("\n\n"):
        titled = re.fullmatch(r"([A-Z][a-z ]+):[ \n](.*)", block, re.DOTALL)
        yield (titled[1], titled[2]) if titled else ("", block)


def entries(body: str) -> list[tuple[str, str]]:
    """The terms and descriptions in a list of commands, options or variables."""
    return [(term, " ".join(description.split())) for term, description in ENTRY.findall(body)]


def escaped(text: str) -> str:
    text = text.replace("\\", "\\e").replace("-", "\\-").replace("'", "\\(aq").replace("`", "\\(ga")
    return re.sub(r"(?m)^\.", r"\\&.", text.replace("~", "\\(ti"))


def paragraph(title: str, body: str) -> Iterator[str]:
    if title == "Examples" or (not title and body.startswith("  ")):
        yield from (".PP", ".RS", ".EX", escaped(re.sub(r"(?m)^  ", "", body)), ".EE", ".RE")
    elif title in ("Options", "Environment"):
        for term, description in entries(body):
            yield from (".TP", f"\\fB{escaped(term)}\\fR", escaped(description))
    else:
        yield from (".PP", escaped(" ".join(body.split())))


def command_page(program: str, name: str) -> Iterator[str]:
    for title, body in sections(program, name):
        yield from [f'.SS "{escaped(body)}"'] if title == "Usage" else paragraph(title, body)


def page(program: str) -> Iterator[str]:
    yield f'.TH PROFDB 1 "" "{output_of(program, "--version")}"'
    yield from (".SH NAME", "profdb \\- a warehouse for profiles, on SQLite")
    for title, body in sections(program):
        yield f".SH {({'Usage': 'SYNOPSIS', '': 'DESCRIPTION'}.get(title, title.upper()))}"
        if title == "Commands":
            for name, _ in entries(body):
                yield from command_page(program, name)
        else:
            yield from paragraph(title, body)
    yield from (".SH SEE ALSO", ".BR sqlite3 (1),", ".BR llvm\\-bolt (1)")


if __name__ == "__main__":
    print("\n".join(page(sys.argv[1])))

"""The shape of the source: which folder may include which, and who may know a format by name."""
import re

from conftest import ROOT

# From the top down. A folder includes itself and lower layers, never a peer.
LAYERS = ["cli", "serve", "sqlext report", "print upkeep measure", "ops", "results",
          "compare", "source", "query", "ingest scope", "store importers export binary",
          "profile", "base"]
DEPTH = {folder: depth for depth, layer in enumerate(LAYERS) for folder in layer.split()}
GENERATED = {"embedded.h", "version.h"}

C_FILES = sorted([*ROOT.glob("src/**/*.[ch]"), *ROOT.glob("importers/**/*.[ch]")])
# A migration must know what each older importer did.
SQL_FILES = sorted(path for folder in ("src", "importers", "queries", "schema")
                   for path in ROOT.glob(f"{folder}/**/*.sql")
                   if not path.match("schema/00*.sql") and path.stem not in ("migrate", "repair"))


def folder_of(path):
    parts = path.relative_to(ROOT).parts
    if parts[:3] == ("src", "query", "ops"):
        return "ops"
    return parts[1] if parts[0] == "src" else parts[0]


def find(pattern, paths):
    """Each match outside a comment, with its file and its place as FILE:LINE."""
    for path in paths:
        comment = r"--.*" if path.suffix == ".sql" else r"//.*"
        code = re.sub(rf"""("(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*')|/\*[\s\S]*?\*/|{comment}""",
                      lambda match: match[1] or "\n" * match[0].count("\n"),
                      path.read_text(encoding="utf-8"))
        for match in re.finditer(pattern, code):
            line = code.count("\n", 0, match.start()) + 1
            yield match, path, f"{path.relative_to(ROOT)}:{line}"


def includes():
    """The including folder, the included folder or generated header, and a line to show."""
    for match, path, place in find(r'#\s*include "(.+)"', C_FILES):
        header = match[1]
        if header in GENERATED:
            yield folder_of(path), header, f"{place}: {header}"
        else:
            found = next(base / header for base in (path.parent, ROOT / "src", ROOT)
                         if (base / header).exists())
            yield folder_of(path), folder_of(found.resolve()), f"{place}: {header}"


def assert_none(faults):
    faults = list(faults)
    assert not faults, "\n".join(faults)


def test_every_folder_has_a_layer():
    assert {folder_of(path) for path in C_FILES} <= set(DEPTH)


def test_includes_point_down():
    assert_none(line for folder, included, line in includes()
                if included not in {folder, *GENERATED} and DEPTH[included] <= DEPTH[folder])


def test_the_cli_asks_only_the_engine():
    assert_none(line for folder, included, line in includes()
                if folder == "cli" and included in ("store", "compare", "importers", "embedded.h"))


def test_the_cli_is_thin():
    lines = sum(path.read_bytes().count(b"\n") for path in C_FILES if folder_of(path) == "cli")
    assert lines < 2500


def test_only_the_store_and_the_extension_see_sqlite():
    assert_none(place for _, path, place in find(r'#\s*include [<"]sqlite3', C_FILES)
                if folder_of(path) not in ("store", "sqlext"))


def format_names():
    importers = [path for path in C_FILES if folder_of(path) == "importers"]
    declared = list(find(r'const struct importer \w+ = \{\s*(?:\.name = )?(?:"([^"]+)")?',
                         importers))
    assert declared
    assert_none(f"{place}: the name must come first, in quotes"
                for match, _, place in declared if not match[1])
    return "|".join(re.escape(match[1]) for match, _, _ in declared)


def test_only_importers_and_exporters_test_the_name_of_a_format():
    name = f"(?:{format_names()})"
    operator = r"(?:=|<>|\b(?:IS|NOT|LIKE|GLOB|WHEN)|\bIN\s*\([^()]*?)"
    in_sql = rf"(?i){operator}\s*'{name}'|'{name}'\s*[=<!]"
    in_c = rf'\b(?:same_string|strn?(?:case)?cmp|text_\w+|importer_named)\([^;{{]*?"{name}"'
    others = [path for path in C_FILES if folder_of(path) not in ("importers", "export")]
    assert_none(f"{place}: {match[0]}"
                for match, _, place in [*find(in_sql, SQL_FILES + others), *find(in_c, others)])

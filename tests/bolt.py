"""BOLT profiles by value, and random ones. It shares no code with profdb, so each checks the other.

A value is a pair of dictionaries. `facts` describe the binary and are copied in a sum; `counts` add
up. Layout, order and left-out defaults make no difference to either.
"""
import re
from collections import namedtuple

import yaml

Value = namedtuple("Value", "facts counts")

LOCATION = r"([0-5]) ((?:\\.|[^ \\])+) ([0-9a-f]+)"
RECORD = re.compile(rf"{LOCATION}(?: {LOCATION})?((?: \d+){{1,2}})")
HEADER_DEFAULTS = {"binary-build-id": "", "profile-origin": "", "profile-events": "",
                   "dfs-order": "true", "hash-func": "std-hash"}


def escape(name):
    return name.replace("\\", "\\\\").replace(" ", "\\ ")


def tally(counts, key, amount):
    counts[key] = counts.get(key, 0) + amount


def fdata_value(text):
    """Accepts only what llvm-bolt reads to its end."""
    *lines, after_last = text.split("\n")
    assert after_last == ""
    header = []
    while lines and not lines[0][0].isdigit():
        header.append(lines.pop(0))
    is_memory = [line[0] in "345" for line in lines]
    assert is_memory == sorted(is_memory), "memory lines must come last"
    counts = {}
    for line in lines:
        *ends, numbers = RECORD.fullmatch(line).groups()
        key = [int(field, 16) if i % 3 == 2 else field for i, field in enumerate(ends) if field]
        for figure, number in zip(["count", "mispredicts"], reversed(numbers.split())):
            tally(counts, (*key, figure), int(number))
    return Value({"header": header}, counts)


def with_numbers(node):
    if isinstance(node, dict):
        return {key: with_numbers(value) for key, value in node.items()}
    if isinstance(node, list):
        return [with_numbers(item) for item in node]
    return int(node, 0) if re.fullmatch(r"0x[0-9A-Fa-f]+|-?\d+", node) else node


def add_entry(value, key, entry, counted):
    """What is not among the counted keys of a mapping is a fact."""
    for figure in counted:
        tally(value.counts, (*key, figure), entry.pop(figure, 0))
    assert value.facts.setdefault(key, entry) == entry


def add_block(value, fid, block):
    key = (fid, block.pop("bid"))
    for arc in block.pop("succ", []):
        add_entry(value, (*key, "succ", arc.pop("bid")), arc, ["cnt", "mis"])
    for arc in block.pop("calls", []):
        target = (arc.pop("off"), arc.pop("fid"), arc.pop("disc", 0))
        add_entry(value, (*key, "call", *target), arc, ["cnt", "mis"])
    add_entry(value, key, {"hash": 0, **block}, ["exec", "events"])


def yaml_value(text):
    assert text.startswith("---\n"), "llvm-bolt would take this for fdata"
    document = yaml.load(text, getattr(yaml, "CBaseLoader", yaml.BaseLoader))
    value = Value({"header": {**HEADER_DEFAULTS, **document.pop("header")}}, {})
    for function in document.pop("functions"):
        name = function.pop("name")
        function = with_numbers(function)
        fid = function.pop("fid")
        for block in function.pop("blocks", []):
            add_block(value, fid, block)
        add_entry(value, (fid,), {"name": name, **function}, ["exec", "extern"])
    value.facts.update(with_numbers(document))
    return value


def value_of(text):
    return yaml_value(text) if text.startswith("---") else fdata_value(text)


def sum_of(texts, weights=None):
    total = Value({}, {})
    for text, weight in zip(texts, weights or [1] * len(texts)):
        facts, counts = value_of(text)
        total.facts.update(facts)
        for key, count in counts.items():
            tally(total.counts, key, count * weight)
    return total


# Random profiles. The profiles of one call are of one binary, and overlap in part.

SYMBOLS = ["main", "step/1", "step/q.c/2", "_Z3fooi", "puts@PLT", "a b", "back\\slash", "end\\",
           "größe", "42", "0x1F", "true", "null", "it's", '"quoted"', "a: b", "#hash", "-dash",
           "[bracket]", "a,b", "'); DROP TABLE runs; --", "no_lbr", "日本語", "n" * 500]


def random_count(rng):
    return rng.choice([0, 1, rng.randrange(1000), rng.randrange(2**44)])


def some(rng, items):
    return rng.sample(items, rng.randint(1, len(items)))


def random_fdata(rng, how_many):
    def location(first_kind):
        if rng.random() < 0.1:
            return f"{first_kind} [unknown] {rng.randrange(3):x}"
        offset = rng.choice([0, rng.randrange(64), 2**63, rng.randrange(2**64)])
        return f"{first_kind + rng.choice([1, 1, 2])} {escape(rng.choice(SYMBOLS))} {offset:x}"

    def lines(keys, numbers):
        return "".join(" ".join([key, *(str(random_count(rng)) for _ in range(numbers))]) + "\n"
                       for key in rng.choices(keys, k=len(keys)))

    sampled = rng.random() < 0.3
    header = "no_lbr cycles:u:\n" * sampled + rng.choice(["", "boltedcollection\n"])
    records = [location(0) if sampled else f"{location(0)} {location(0)}" for _ in range(80)]
    accesses = [f"{location(3)} {location(3)}" for _ in range(rng.choice([0, 10]))]
    return [header + lines(records, 1 if sampled else 2) + lines(accesses, 1)
            for _ in range(how_many)]


def yaml_text(functions, **header):
    header = {"profile-version": 1, "binary-name": "app", "profile-flags": ["lbr"],
              **{key.replace("_", "-"): value for key, value in header.items()}}
    return yaml.dump({"header": header, "functions": functions}, explicit_start=True,
                     sort_keys=False, default_flow_style=None, allow_unicode=True,
                     Dumper=getattr(yaml, "CSafeDumper", yaml.SafeDumper))


def random_yaml(rng, how_many):
    def counts(*keys):
        return {key: random_count(rng) for key in keys}

    def block(shape, listed, nblocks):
        if sampled:
            return {**shape, **counts("events")}
        calls = [{"off": rng.choice([0, 5]), "fid": rng.choice([0, 7, *fids[:3]]),
                  "disc": rng.choice([0, 0, 1]), **counts("cnt", "mis")}
                 for _ in range(rng.randrange(4))]
        # As in llvm-bolt's own files, a block that is left out was never reached.
        successors = [{"bid": bid, **(counts("cnt", "mis") if bid in listed else {"cnt": 0})}
                      for bid in rng.choices(range(nblocks), k=rng.randrange(4))]
        return {**shape, **counts("exec"), "calls": calls, "succ": successors}

    def function(name, fid, digest, shapes):
        listed = some(rng, range(len(shapes)))
        return {"name": name, "fid": fid, "hash": digest, **counts("exec", "extern"),
                "nblocks": len(shapes),
                "blocks": [block(shapes[bid], listed, len(shapes)) for bid in listed]}

    sampled = rng.random() < 0.3
    header = {"profile_flags": ["sample" if sampled else "lbr"], "dfs_order": rng.random() < 0.5,
              "hash_func": rng.choice(["xxh3", "std-hash"]), "binary_build_id": "00c0ffee"}
    fids = rng.sample(range(10, 2**32), 10)
    binary = [(name, fid, rng.getrandbits(64),
               [{"bid": bid, "insns": rng.randint(1, 20), "hash": rng.getrandbits(64)}
                for bid in range(rng.randint(1, 5))])
              for name, fid in zip(rng.sample(SYMBOLS, len(fids)), fids)]
    return [yaml_text([function(*shape) for shape in some(rng, binary)], **header)
            for _ in range(how_many)]

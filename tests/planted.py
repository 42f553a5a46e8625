"""Profiles of a small made-up program, in which a test plants the change that it expects back."""
from random import Random

FILLERS = 40


class Program:
    """main calls parse, render and FILLERS others, and the first two call helpers."""

    def __init__(self, fillers=FILLERS):
        self.work = {"main": 1000, "parse": 40, "lex": 10, "peek": 2, "render": 50, "draw": 30}
        # Calls for each call of the caller. A caller is listed before its callees.
        self.calls = {("main", "parse"): 1000, ("main", "render"): 1000, ("parse", "lex"): 5,
                      ("lex", "peek"): 3, ("render", "draw"): 2}
        for number in range(fillers):
            self.add(f"filler{number}", 20 + number, "main", 1000)

    def add(self, name, work, caller, calls):
        self.work[name] = work
        self.calls[caller, name] = calls
        return self

    def remove(self, name):
        del self.work[name]
        self.calls = {arc: calls for arc, calls in self.calls.items() if name not in arc}
        return self

    def slow(self, name, factor):
        self.work[name] *= factor
        return self

    def loop(self, caller, callee, factor):
        self.calls[caller, callee] *= factor
        return self

    def entries(self):
        entered = {"main": 1}
        for (caller, callee), calls in self.calls.items():
            entered[callee] = entered.get(callee, 0) + entered[caller] * calls
        return entered

    def costs(self, seed, length, noise):
        random = Random(seed)
        return {name: round(length * entries * self.work[name] * random.gauss(1, noise))
                for name, entries in self.entries().items()}

    def fdata(self, seed=0, length=1, noise=0.01):
        entered = self.entries()
        return "".join(
            [f"1 {name} 20 1 {name} 8 0 {cost}\n"
             for name, cost in self.costs(seed, length, noise).items()]
            + [f"1 {caller} 10 1 {callee} 0 0 {round(length * entered[caller] * calls)}\n"
               for (caller, callee), calls in self.calls.items()])

    def samples(self, seed=0):
        return "no_lbr\n" + "".join(f"1 {name} 0 {cost}\n"
                                    for name, cost in self.costs(seed, 0.01, 0.05).items())

    def yaml(self, renamed=(), edited=()):
        """A function's hash follows from its name before `renamed`, and from being `edited`."""
        ids = {name: number for number, name in enumerate(self.work, 1)}
        text = ("---\nheader:\n  profile-version: 1\n  binary-name: app\n  binary-build-id: ''\n"
                "  profile-flags: [ lbr ]\n  profile-origin: test\n  profile-events: ''\n"
                "  dfs-order: false\n  hash-func: xxh3\nfunctions:\n")
        entered = self.entries()
        for name, entries in entered.items():
            calls = ", ".join(f"{{ off: 0x4, fid: {ids[callee]}, cnt: {entries * count} }}"
                              for (caller, callee), count in self.calls.items() if caller == name)
            text += (f"  - name: {dict(renamed).get(name, name)}\n    fid: {ids[name]}\n"
                     f"    hash: {Random(name + '*' * (name in edited)).getrandbits(64):#x}\n"
                     f"    exec: {entries}\n    nblocks: 1\n    blocks:\n      - bid: 0\n"
                     f"        insns: {self.work[name]}\n        exec: {entries}\n"
                     f"        calls: [ {calls} ]\n")
        return text + "...\n"


def store(profdb, prefix, profiles, *options):
    """Ingests the texts as the runs PREFIX01, PREFIX02 and so on."""
    paths = [profdb.write(f"in/{prefix}{number:02}.fdata", text)
             for number, text in enumerate(profiles, 1)]
    profdb.run("ingest", "--each", *options, *paths)


def store_night(profdb, name, programs, *options):
    """Ingests a run of that name into each series, from a Program without noise or from text."""
    for series, program in programs.items():
        profdb.run("ingest", "-", "--series", series, "--name", name, *options,
                   stdin=program if isinstance(program, str) else program.fdata(noise=0))

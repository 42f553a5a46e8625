"""`profdb serve` on a year of runs: its pages, and an ingest beside twenty readers."""
import json
import statistics
import subprocess
import threading
import time
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path
from urllib.parse import urlencode
from urllib.request import ProxyHandler, build_opener

from measure import Bench, run

READERS = 20
FUNCTIONS = 10
FIRST_PAGE_SECONDS, FUNCTION_SECONDS, MOST_DELAY = 1.0, 0.3, 1.2
LATEST = {"series": "default", "runs": "default/latest", "base": "default/latest~1"}

# What a page asks for, as steps. The requests of one step are made side by side.
Page = Sequence[Sequence[str]]


def parts(names: str, **options: str) -> list[str]:
    return [f"part/{name}?{urlencode(options)}" for name in names.split()]


def fetch(url: str) -> bytes:
    with build_opener(ProxyHandler({})).open(url) as response:
        return bytes(response.read())


def load(server: str, page: Page) -> float:
    start = time.perf_counter()
    with ThreadPoolExecutor() as pool:
        for step in page:
            list(pool.map(fetch, [server + path for path in step]))
    return time.perf_counter() - start


@contextmanager
def server_of(bench: Bench, db: Path) -> Iterator[str]:
    command: list[str | Path] = [bench.profdb, "--db", db, "serve", "--port", "0", "--public"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        assert process.stdout
        try:
            yield process.stdout.readline().strip()
        finally:
            process.terminate()


@contextmanager
def readers(server: str, pages: Sequence[Page]) -> Iterator[None]:
    """Each reader loads one page again and again, with no pause."""
    is_over = threading.Event()

    def read(number: int) -> None:
        while not is_over.is_set():
            load(server, pages[number % len(pages)])

    with ThreadPoolExecutor(READERS) as pool:
        reading = pool.map(read, range(READERS))
        try:
            time.sleep(1)  # until all are under way
            yield
        finally:
            is_over.set()
        list(reading)  # raises if a request was refused


def function_pages(bench: Bench, db: Path) -> list[Page]:
    """Of the five hottest functions, and of others spread over the ranking. Their verdicts come
    later, with the night's comparison."""
    command: list[str | Path] = [bench.profdb, "--db", db, "top", "-n0", "--format", "json"]
    top = json.loads(subprocess.run(command, check=True, capture_output=True).stdout)
    half = FUNCTIONS // 2
    rows = top[:half] + top[half::max(1, len(top) // half)]
    return [
        [
            parts("suite", **LATEST),
            parts("overview", **LATEST),
            parts("function", function=f"0:{row['function']}", **LATEST),
            parts("trend flow", function=f"0:{row['function']}", baseline="none", **LATEST),
        ]
        for row in rows
    ]


def time_pages(bench: Bench, server: str, pages: dict[str, tuple[list[Page], float]]) -> None:
    for name, (kinds, target) in pages.items():
        seconds = max(
            statistics.median(load(server, page) for _ in range(bench.rounds)) for page in kinds
        )
        bench.row(name, f"{seconds:.3f} s", f"{target:g} s", met=seconds <= target)


def time_ingest(bench: Bench, db: Path, label: str) -> float:
    """Each goes into a series of its own, so that it is a new run and not a retry."""
    return statistics.median(
        run([bench.profdb, "--db", db, "ingest", "--series", f"{label}-{number}", bench.shards[0]])
        .seconds
        for number in range(bench.rounds)
    )


def serving(bench: Bench, nights: int) -> None:
    db = bench.scratch / "served.db"
    bench.store_nights(db, nights)
    first: Page = [[""], parts("suite", runs="*/latest"), parts("verdicts", runs="*/latest")]
    history: Page = [["runs?summary"], ["runs?runs=default/*"]]
    night: Page = [parts(step, **LATEST) for step in ("suite", "overview", "functions comparison")]
    functions = function_pages(bench, db)

    with server_of(bench, db) as server:
        bench.heading(f"`serve` on {nights} runs", "Time", "Target")
        time_pages(bench, server, {
            "The first page, with its verdicts": ([first], FIRST_PAGE_SECONDS),
            "A series' trend and runs": ([history], FIRST_PAGE_SECONDS),
            f"The slowest of {len(functions)} functions' pages": (functions, FUNCTION_SECONDS),
        })
        seconds = statistics.median(load(server, night) for _ in range(bench.rounds))
        bench.row("A night against the one before", f"{seconds:.3f} s", "none", met=True)
        alone = time_ingest(bench, db, "alone")
        with readers(server, [history, night, *functions]):
            beside = time_ingest(bench, db, "beside")
    db.unlink()
    bench.heading("Work", "Alone", f"Beside {READERS} readers", "Ratio", "Target")
    bench.row("`ingest`", f"{alone:.3f} s", f"{beside:.3f} s", f"{beside / alone:.2f}",
              f"{MOST_DELAY:g}", met=beside <= MOST_DELAY * alone)

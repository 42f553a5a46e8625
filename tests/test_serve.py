"""`profdb serve` as an HTTP client meets it: answers, refusals, limits and locks."""
import json
import os
import signal
import sqlite3
import time
from contextlib import closing
from http.client import HTTPConnection
from pathlib import Path

import pytest

from conftest import SANITIZED
from server import PATIENCE, needs_server, response, serve  # noqa: F401 (a fixture)

pytestmark = needs_server
COUNTING = "WITH RECURSIVE c(n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM c) "
# It holds its lock until there is a second run.
UNTIL_INGEST = COUNTING + "SELECT n FROM c WHERE (SELECT count(*) FROM runs) + n > n + 1 LIMIT 1"


def ingest(profdb, name, cost=30):
    profdb.run("ingest", "--name", name, profdb.write("a.folded", f"main;f {cost}\nmain;g 10\n"),
               env={"PROFDB_TIMEOUT": "30"})


@pytest.fixture
def start(profdb, serve):  # noqa: F811
    ingest(profdb, "one")
    return serve


def wait_until(condition):
    deadline = time.monotonic() + PATIENCE
    while not (result := condition()):
        assert time.monotonic() < deadline
        time.sleep(0.01)
    return result


def is_locked(profdb):
    with closing(sqlite3.connect(profdb.db, timeout=0)) as db:
        try:
            db.execute("BEGIN EXCLUSIVE")
        except sqlite3.OperationalError:
            return True
    return False


def workers(server):
    pid = server.process.pid
    return [int(word) for word in Path(f"/proc/{pid}/task/{pid}/children").read_text().split()]


def has_open(pid, path):
    return str(path) in Path(f"/proc/{pid}/maps").read_text()


def test_answers_equal_the_commands_and_new_runs_appear(profdb, start):
    server = start()
    assert server.get("/")[1].startswith("<!DOCTYPE html>")
    assert server.json("/runs")["runs"] == profdb.rows("runs")
    assert not is_locked(profdb)
    for night in range(8):
        ingest(profdb, f"night{night}", 30_000 if night < 5 else 60_000)
    assert server.json("/runs")["runs"] == profdb.rows("runs")
    changes = profdb.rows("changes", "night*", "--normalize", "none")
    assert changes
    assert server.json("/changes", runs="night*", normalize="none")["changes"] == changes


def test_a_part_takes_the_baseline_only_of_its_own_runs(profdb, start):
    server, view = start(), {"runs": "two", "base": "one", "normalize": "total"}
    ingest(profdb, "two", 70)
    ingest(profdb, "three", 110)
    flame = server.json("/part/flame", **view)
    assert flame["flame"]["sides"]["scale"] == 2
    for runs in "two", "three":
        baseline = server.json("/part/comparison", **{**view, "runs": runs})["baseline"]
        assert server.json("/part/flame", baseline=baseline, **view) == flame


def test_a_trend_follows_renames(profdb, start):
    profdb.run("ingest", "--name", "two", profdb.write("b.folded", "main;h 40\nmain;g 10\n"))
    trends = start().json("/part/trend", runs="two", function="0:h", rename="f=h")["trends"]
    assert list(trends.values()) == [[30, 40]]
    page = profdb.run("report", "two", "--rename", "f=h", "-o", "-").stdout
    assert "[30,40]" in page


def test_a_request_names_no_file(profdb, start):
    server, path = start(), profdb.folder / "a.folded"
    for runs in (path, "./a.folded", "a.folded", "-"):
        server.refuses("/part/functions", "", runs=runs)
        server.refuses("/part/comparison", "", base=runs)
        server.refuses("/sql", "profdb_top", query=f"SELECT * FROM profdb_top('{runs}')")
    for option in ("source", "repo", "binary"):
        server.refuses("/part/functions", "reads no file", **{option: "."})
    for option in ("db", "output"):
        server.refuses("/part/functions", f"unknown option '{option}'", **{option: "x"})
    server.refuses("/sql", "unknown option 'file'", file=path)
    server.refuses("/sql", "nothing but the warehouse",
                   query="""SELECT * FROM profdb_diff('one', 'one', '{"repo": "."}')""")
    for target in ("/a.folded", "/../a.folded", "/profiles.db", "/runs/x"):
        server.refuses(target, "no such page", 404)


def test_source_comes_from_the_folder_that_the_server_was_given(profdb, serve):  # noqa: F811
    profdb.write("src/a.c", "int marker;\n")
    profdb.run("ingest", profdb.write("a.out", "# callgrind format\nevents: Ir\n"
                                               "fl=a.c\nfn=f\n1 5\n"))
    assert "int marker;" in json.dumps(serve("--source", "src").json("/part/source"))
    assert "int marker;" not in json.dumps(serve().json("/part/source"))


def test_only_its_own_host_is_answered(start):
    server = start("--host", "perf.example")
    for host in ("localhost", f"127.0.0.1:{server.port}", "LOCALHOST:9", "perf.example:443"):
        assert server.get("/runs", host=host)[0] == 200
    for host in ("other.example", f"other.example:{server.port}", "127.0.0.1.other.example",
                 "localhost:80@other.example", "[localhost", ""):
        for path in ("/", "/runs"):
            server.refuses(path, "Host", 403, host=host)
    assert response(server.send(b"GET /runs HTTP/1.0\r\n\r\n"))[0] == 403


def test_a_request_must_have_shown_the_token(start):
    server, other = start(), start()
    token = server.token["token"]
    assert len(token) == 32 and server.token != other.token
    for path in ("/", "/runs", "/part/source", "/sql", "/nowhere"):
        for wrong in ([], "", token[:-1], token + "0", other.token["token"]):
            server.refuses(path, "private", 403, token=wrong)

    def get(path, **headers):
        with closing(HTTPConnection("127.0.0.1", server.port, PATIENCE)) as connection:
            connection.request("GET", path, headers=headers)
            answer = connection.getresponse()
            return answer.status, answer.getheader("Set-Cookie")

    assert get("/") == (403, None)
    cookie = get(f"/?token={token}")[1].split(";")[0]
    assert get("/runs", Cookie=cookie)[0] == 200
    assert get("/runs", Cookie=cookie.replace(token, other.token["token"]))[0] == 403


def test_a_public_server_asks_for_no_token(start):
    server = start("--public")
    assert server.url == f"http://127.0.0.1:{server.port}/" and server.json("/runs")["runs"]


def test_listen_and_host_together_still_need_the_token(start):
    server = start("--listen", "127.0.0.1", "--host", "perf.example")
    assert server.json("/runs", host="perf.example")["runs"]
    server.refuses("/runs", "private", 403, host="perf.example", token=[])
    server.refuses("/runs", "Host", 403, host="other.example")


def test_bad_requests_are_refused_and_the_server_goes_on(start):
    server, host = start("--public"), b" HTTP/1.1\r\nHost: localhost\r\n"
    silent = server.send(b"GET / HT")
    for request, statuses in [
        (b"\xff nonsense \x01\r\n\r\n", (400, None)),
        (b"GET /" + host + b"no colon\r\n\r\n", (400,)),
        (b"GET /" + b"a" * 70_000 + host + b"\r\n", (414,)),
        (b"GET /" + host + b"X: " + b"a" * 70_000 + b"\r\n\r\n", (431,)),
        (b"GET /" + host + b"Content-Length: 99999999999\r\n\r\n", (400,)),
        (b"POST /sql" + host + b"\r\n", (405,)),
    ]:
        assert response(server.send(request))[0] in statuses, request[:40]
    server.refuses("/part/nothing", "no part 'nothing'")
    server.refuses("/part/functions", "NUL", runs="one\0two")
    server.refuses("/part/functions", "nowhere", runs="nowhere")
    server.refuses("/part/comparison", "takes a number", threshold="much")
    server.refuses("/part/comparison", "true or false", inclusive="perhaps")
    server.begin("/part/functions").close()
    assert server.json("/runs")["runs"]
    silent.close()


def test_it_says_why_it_cannot_start(profdb, serve):  # noqa: F811
    profdb.refuses("serve", "--port", 0, saying="no such warehouse")
    ingest(profdb, "one")
    profdb.refuses("serve", "--port", serve().port, saying=["in use", "--port 0"])
    profdb.refuses("serve", "--port", 65536, saying="65535", status=2)
    profdb.refuses("serve", "--port", 0, "--listen", "no address", saying="IP address", status=2)
    profdb.refuses("serve", "--port", 0, "--source", "nowhere", saying="nowhere")


def test_sql_has_the_functions_and_keeps_every_digit(start):
    server = start()
    assert server.json("/sql", query="SELECT function, self FROM profdb_top('one') LIMIT 2") == {
        "columns": ["function", "self"], "cells": [["f", "30"], ["g", "10"]], "is_cut": False}
    assert server.json("/sql", query="SELECT 1; SELECT 9007199254740993, NULL, median(value) "
                                     "FROM json_each('[1, 2]')")["cells"] == [
        ["9007199254740993", None, "1.5"]]
    columns = server.json("/sql", query="SELECT name FROM pragma_table_info('runs')")
    assert ["taken_at"] in columns["cells"]
    server.refuses("/sql", "no such table: nowhere", query="SELECT * FROM nowhere")
    server.refuses("/sql", "no SELECT", query="-- nothing")


def test_sql_only_selects(profdb, start):
    server, before = start(), profdb.db.read_bytes()
    for query in ("DELETE FROM runs", "SELECT 1; DROP TABLE tags", "CREATE TEMP TABLE t (a)",
                  "ATTACH 'other.db' AS other", "COMMIT; VACUUM INTO 'copy.db'",
                  "SELECT load_extension('x')", "PRAGMA writable_schema = ON", "BEGIN EXCLUSIVE"):
        server.refuses("/sql", "only SELECT", query=query)
    for query in ("VACUUM INTO 'copy.db'", "UPDATE sqlite_master SET sql = ''"):
        server.refuses("/sql", "", query=query)
    assert profdb.db.read_bytes() == before
    assert sorted(os.listdir(profdb.folder)) == ["a.folded", "profiles.db"]


def test_sql_has_limits_of_rows_and_size(start):
    server = start("--sql-rows", 3, "--sql-seconds", PATIENCE)
    for ending, is_cut in (("LIMIT 3", False), ("LIMIT 4", True), ("", True)):
        assert server.json("/sql", query=f"{COUNTING} SELECT n FROM c {ending}") == {
            "columns": ["n"], "cells": [["1"], ["2"], ["3"]], "is_cut": is_cut}
    wide = server.json("/sql", query="SELECT 1 UNION ALL SELECT hex(zeroblob(5000000))")
    assert (wide["cells"], wide["is_cut"]) == ([["1"]], True)


def test_sql_has_a_limit_of_time(profdb, start):
    server = start("--sql-seconds", 0.2)
    server.refuses("/sql", "time limit of 0.2 s", query=UNTIL_INGEST)
    assert not is_locked(profdb)


@pytest.mark.skipif(SANITIZED, reason="the sanitizer's own memory rules out a limit")
def test_sql_has_a_limit_of_memory(profdb, start):
    server = start("--sql-seconds", PATIENCE)
    server.refuses("/sql", "memory", query="SELECT zeroblob(6e8), zeroblob(6e8 + 1)")
    assert not is_locked(profdb)


def test_a_worker_that_dies_takes_only_its_request(profdb, start):
    server = start("--sql-seconds", PATIENCE)
    slow = server.begin("/sql", query=UNTIL_INGEST)
    os.kill(wait_until(lambda: workers(server))[0], signal.SIGKILL)
    assert response(slow) == (500, "the request could not be answered: Killed")
    assert server.json("/runs")["runs"] and not is_locked(profdb)


def test_a_request_is_given_up_when_its_client_leaves(start):
    server = start("--sql-seconds", 2 * PATIENCE)
    with server.begin("/sql", query=UNTIL_INGEST):
        wait_until(lambda: workers(server))
    wait_until(lambda: not workers(server))


def test_readers_give_way_to_an_ingest(profdb, start):
    server = start("--sql-seconds", PATIENCE)
    readers = [server.begin("/sql", query=UNTIL_INGEST) for _ in range(20)]
    wait_until(lambda: any(has_open(pid, profdb.db) for pid in workers(server)))
    ingest(profdb, "two")
    assert [json.loads(response(reader)[1])["cells"] for reader in readers] == [[["1"]]] * 20


def test_stopping_ends_the_requests_under_way(profdb, start):
    server = start("--sql-seconds", PATIENCE)
    slow = server.begin("/sql", query=UNTIL_INGEST)
    worker, = wait_until(lambda: workers(server))
    server.process.send_signal(signal.SIGINT)
    assert server.process.wait(PATIENCE) == 0
    assert response(slow)[0] in (500, None) and not Path(f"/proc/{worker}").exists()

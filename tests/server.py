"""`profdb serve` on a free port of 127.0.0.1, and the `serve` fixture that starts one."""
import json
import socket
import subprocess
from urllib.parse import parse_qsl, urlencode, urlsplit

import pytest

from conftest import PROGRAM

PATIENCE = 120  # seconds
needs_server = pytest.mark.skipif(b"built without libmicrohttpd" in PROGRAM.read_bytes(),
                                  reason="needs libmicrohttpd")


class Server:
    def __init__(self, profdb, *options):
        self.process = subprocess.Popen(
            [profdb.program, "serve", "--port", "0", *map(str, options)], cwd=profdb.folder,
            env=profdb.env, stdout=subprocess.PIPE, text=True)
        self.url = self.process.stdout.readline().strip()
        assert self.url.startswith("http://127.0.0.1:")
        self.port = urlsplit(self.url).port
        self.token = dict(parse_qsl(urlsplit(self.url).query))

    def stop(self):
        self.process.terminate()
        assert self.process.communicate(timeout=PATIENCE)[0] == ""
        assert self.process.returncode == 0

    def send(self, request):
        """Sends these bytes on a new connection, and returns it."""
        connection = socket.create_connection(("127.0.0.1", self.port), PATIENCE)
        connection.sendall(request)
        return connection

    def begin(self, path, host="127.0.0.1", **options):
        options = {**self.token, **options}
        query = "?" + urlencode(options, doseq=True) if options else ""
        return self.send(
            f"GET {path}{query} HTTP/1.1\r\nHost: {host}\r\nConnection: close\r\n\r\n".encode())

    def get(self, path, **options):
        return response(self.begin(path, **options))

    def json(self, path, **options):
        status, body = self.get(path, **options)
        assert status == 200, body
        return json.loads(body)

    def refuses(self, path, saying, status=400, **options):
        given, body = self.get(path, **options)
        assert given == status and saying in body, body


def response(connection):
    """The status and the body. The status is None if the server hung up without one."""
    received = b""
    with connection:
        try:
            while piece := connection.recv(1 << 16):
                received += piece
        except ConnectionResetError:  # it had not read all of the request
            pass
    head, _, body = received.decode().partition("\r\n\r\n")
    return int(head.split()[1]) if head else None, body


@pytest.fixture
def serve(profdb):
    """Each server must still be running at the end, and then stop cleanly."""
    servers = []

    def start(*options):
        servers.append(Server(profdb, *options))
        return servers[-1]

    yield start
    for server in servers:
        server.stop()

"""The real service on loopback, and its models."""

import contextlib
import csv
import http.client
import json
import socket
import subprocess
import time
from dataclasses import dataclass
from urllib.parse import urlsplit

import pytest

PATIENCE = 60  # seconds; only a failing test waits this long

HOSTILE = {
    "<img src=x onerror=window.pwned=1>": ["<script>window.pwned=1</script>", '"><b>bold</b>'],
    "__proto__": ["constructor", "toString"],
    "constructor": ["=HYPERLINK(1)", "@SUM(1)", "-1"],
    "12": ["a&b=c#d+e%20", 'say "hi", twice'],
    "3": ["\x1b[31mred", "\u202egnp.exe", "ünï 🚲", "\"'«a»“b”", "w" * 300],
}


@dataclass
class Reply:
    status: int
    headers: http.client.HTTPMessage
    body: bytes

    @classmethod
    def of(cls, response):
        return cls(response.status, response.headers, response.read())

    @property
    def json(self):
        return json.loads(self.body)


class Wire(socket.socket):
    """A connection on which a test writes its own bytes."""

    def reply(self):
        response = http.client.HTTPResponse(self)
        response.begin()
        return Reply.of(response)

    def rest(self):
        with self.makefile("rb") as stream:
            return stream.read()


class Service:
    def __init__(self, process):
        self.process = process
        self.url = json.loads(process.stdout.readline())["url"]
        self.port = urlsplit(self.url).port
        self.wires = []

    def connect(self, port=None):
        address = ("127.0.0.1", port or self.port)
        return contextlib.closing(http.client.HTTPConnection(*address, PATIENCE))

    def request(self, method, path, body=None, headers=None, port=None):
        with self.connect(port) as connection:
            connection.request(method, path, body, headers or {})
            return Reply.of(connection.getresponse())

    def get(self, path, headers=None):
        return self.request("GET", path, headers=headers)

    def post(self, route, question, headers=None):
        return self.request("POST", f"/v1/{route}", json.dumps(question), headers)

    def ask(self, route, question):
        reply = self.post(route, question)
        assert reply.status == 200, reply.body
        return reply.json

    def wire(self, first_bytes=b""):
        wire = Wire()
        self.wires.append(wire)
        wire.settimeout(PATIENCE)
        wire.connect(("127.0.0.1", self.port))
        wire.sendall(first_bytes)
        return wire

    def metrics(self):
        lines = self.get("/metrics").body.decode().splitlines()
        return {line.split()[0]: float(line.split()[1]) for line in lines if line[0] != "#"}

    def wait_until(self, condition):
        deadline = time.monotonic() + PATIENCE
        while not condition():
            assert time.monotonic() < deadline
            time.sleep(0.01)


@contextlib.contextmanager
def running(program, model, *options):
    command = [program, "serve", model, *map(str, options), "--port", "0", "--json"]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    with subprocess.Popen(command, **pipes) as process:
        try:
            service = Service(process)
            yield service
            for wire in service.wires:
                wire.close()
            process.terminate()
            assert process.wait(PATIENCE) == 0, process.stderr.read()
        finally:
            process.kill()


@pytest.fixture
def serve(conet_path):
    """Starts a service that must end cleanly after the test."""
    with contextlib.ExitStack() as stack:
        yield lambda *arguments: stack.enter_context(running(conet_path, *arguments))


@pytest.fixture(scope="session")
def make_model(conet_path, tmp_path_factory):
    def make(*command):
        model = tmp_path_factory.mktemp("served") / "model.json"
        subprocess.run([conet_path, *command, "-o", model], check=True, capture_output=True)
        return model

    return make


@pytest.fixture(scope="session")
def shop_model(make_model, bike_model, root):
    return make_model("constrain", bike_model, root / "examples" / "bikes" / "catalogue.txt")


@pytest.fixture(scope="session")
def shop(conet_path, shop_model):
    """The bikes with their catalogue, and with their rules shown."""
    with running(conet_path, shop_model, "--show-rules") as service:
        yield service


@pytest.fixture(scope="session")
def hostile_values():
    return HOSTILE


@pytest.fixture(scope="session")
def hostile_model(make_model, tmp_path_factory):
    """Learnt from synthetic orders. Its catalogue forbids the second values of "12" and "3"."""
    folder = tmp_path_factory.mktemp("hostile")
    tables = {
        "orders.csv": [list(HOSTILE)]
        + [[values[row % len(values)] for values in HOSTILE.values()] for row in range(240)],
        "catalogue.csv": [["12", "3"]]
        + [
            [left, right]
            for left in HOSTILE["12"]
            for right in HOSTILE["3"]
            if (left, right) != (HOSTILE["12"][1], HOSTILE["3"][1])
        ],
    }
    for name, rows in tables.items():
        with (folder / name).open("w", newline="", encoding="utf-8") as file:
            csv.writer(file).writerows(rows)
    return make_model("learn", folder / "orders.csv", "--constraints", folder / "catalogue.csv")

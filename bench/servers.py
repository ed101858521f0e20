"""Policy Canvas and OPA as servers on loopback, and wrk against them."""

import json
import socket
import sqlite3
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from dataclasses import dataclass
from http.client import HTTPConnection
from pathlib import Path

from workloads import CANVAS, ROOT, Json, Workload, output

CONNECTIONS = 32
LONGEST_START = 300


@dataclass
class Load:
    rate: float
    p99: float
    slowest: float
    failed: int


@dataclass
class Door:
    """How a server is asked for a decision."""

    path: str
    template: str = "%s"
    token: str = ""


class Server:
    def __init__(self, process: subprocess.Popen[bytes], port: int, door: Door) -> None:
        self.process, self.port, self.door = process, port, door
        self.connection = HTTPConnection("127.0.0.1", port)
        self.started_in = 0.0

    def post(self, path: str, body: str, token: str) -> Json:
        return self.call("POST", path, body, token)

    def call(self, method: str, path: str, body: str, token: str) -> Json:
        self.connection.request(method, path, body.encode(), {"Authorization": f"Bearer {token}"})
        reply = self.connection.getresponse()
        text = reply.read()
        if reply.status >= 300:
            sys.exit(f"{path} answered {reply.status}: {text[:1000]!r}")
        answer: Json = json.loads(text)
        return answer

    def decide(self, request: str) -> Json:
        answer = self.post(self.door.path, self.door.template % request, self.door.token)
        decision: Json = answer.get("result", answer)
        return decision

    def verify(self, workload: Workload, count: int | None = None) -> None:
        workload.verify(self.door.path, map(self.decide, workload.lines[:count]), count)
        # It would lie idle under wrk, until the server closed it.
        self.connection.close()

    def load(self, workload: Workload, seconds: int) -> Load:
        options = ["-t1", f"-c{CONNECTIONS}", f"-d{seconds}s", "-s", ROOT / "bench/load.lua"]
        target = ["-H", f"Authorization: Bearer {self.door.token}", f"http://127.0.0.1:{self.port}{self.door.path}"]
        report = output("wrk", *options, *target, "--", workload.requests, self.door.template)
        return Load(**json.loads(report.splitlines()[-1]))

    def resident_megabytes(self) -> float:
        return int(output("ps", "-o", "rss=", "-p", self.process.pid)) * 1024 / 1e6


@contextmanager
def running(command: list[str | Path], door: Door) -> Iterator[Server]:
    """Starts `command`, which lacks only its address, and waits for its first decision."""
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    start = time.perf_counter()
    with subprocess.Popen(
        [*command, f"127.0.0.1:{port}"], stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL
    ) as process:
        try:
            server = Server(process, port, door)
            while server.connection.sock is None:
                if process.poll() is not None or time.perf_counter() - start > LONGEST_START:
                    sys.exit(f"{command[0]} did not start")
                time.sleep(0.005)
                with suppress(ConnectionRefusedError):
                    server.connection.connect()
            server.decide('{"action": {"name": "none"}}')
            server.started_in = time.perf_counter() - start
            yield server
        finally:
            process.terminate()


def opa(rules: list[str | Path], package: str) -> tuple[list[str | Path], Door]:
    command: list[str | Path] = [
        "opa",
        "run",
        "--server",
        "--skip-version-check",
        "--log-level=error",
        *rules,
        "--addr",
    ]
    return command, Door(f"/v1/data/{package}/decision", '{"input": %s}')


class Store:
    """A SQLite store with an account and a token for each role."""

    def __init__(self, folder: Path) -> None:
        self.database, self.tokens = folder / "policy-canvas.db", {}
        for role in ("author", "reviewer", "admin", "agent"):
            add = ["user", "add", role, "--role", role, "--password-stdin"]
            output(CANVAS, *add, "--data", folder, stdin="for a benchmark only\n")
            self.tokens[role] = output(CANVAS, "token", "add", role, "--data", folder).strip()
        self.command: list[str | Path] = [CANVAS, "serve", "--data", folder, "--listen"]
        self.door = Door("/decide", token=self.tokens["agent"])

    def fill(self, documents: list[Json]) -> None:
        """Makes policies live without review, which would refuse random rules because some shadow others."""
        insert = """INSERT INTO versions
            (revision, key, kind, number, name, summary, retired, published_by, published_at, assessment, document)
            VALUES (?1, ?2, 'policy', 1, ?2, 'Benchmark', 0, 'admin', '2026-01-01T00:00:00Z', '{}', ?3)"""
        with closing(sqlite3.connect(self.database)) as database, database:
            database.executemany(insert, [(n, it["key"], json.dumps(it)) for n, it in enumerate(documents, 1)])
        output(CANVAS, "seal", "--data", self.database.parent)

    def propose(self, server: Server, document: Json) -> int:
        proposal = json.dumps({"document": document, "summary": "Benchmark"})
        return int(server.post("/api/v1/changes", proposal, self.tokens["author"])["id"])

    def publish(self, server: Server, document: Json) -> None:
        change = self.propose(server, document)
        server.call("GET", f"/api/v1/changes/{change}", "", self.tokens["reviewer"])
        server.post(f"/api/v1/changes/{change}/approve", "", self.tokens["reviewer"])
        server.post(f"/api/v1/changes/{change}/publish", "", self.tokens["admin"])

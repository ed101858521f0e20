"""Reading the decision log: backtests, and the pages' queries on a short log and on a long one."""

import json
import sqlite3
import time
from collections.abc import Iterator
from contextlib import closing

from servers import Server, Store, running
from workloads import Json

SHORT, LONG = 10_000, 1_000_000
QUERIES: list[tuple[str, str, Json]] = [
    ("The newest decisions", "list", {"filter": {}}),
    ("Those with one outcome", "list", {"filter": {"outcome": "APPROVE"}}),
    ("One step of a search for a value that is not there", "list", {"filter": {"value": "not there"}}),
    ("The chart", "chart", {"filter": {}}),
    ("A policy's hit counts", "hits", {"key": "bench"}),
    ("Insights", "insights", {}),
]


def backtest_rate(store: Store, server: Server, edited: Json) -> float:
    """Requests a second, from the first call to the finished report."""
    call = json.dumps({"id": store.propose(server, edited), "days": 1, "run": 1})
    start = time.perf_counter()
    while not (report := server.post("/fn/trials/backtest", call, store.tokens["reviewer"]))["finished"]:
        pass
    return float(report["replayed"]) / (time.perf_counter() - start)


def resize(store: Store, count: int) -> None:
    """Keeps the newest decisions, or adds copies of them that are whole minutes older. The counts stay as they are."""
    trim = "DELETE FROM decisions WHERE id NOT IN (SELECT id FROM decisions ORDER BY id DESC LIMIT ?)"
    copy = """WITH RECURSIVE copies (n) AS (SELECT ?1 UNION ALL SELECT n - 1 FROM copies WHERE n > 1)
        INSERT INTO decisions (id, at, revision, agent, answer, request)
        SELECT format('%04d-', ?1 - n) || id, strftime('%Y-%m-%dT%H:%M', at, -n || ' minutes') || substr(at, 17),
            revision, agent, answer, request
        FROM copies CROSS JOIN decisions"""
    with closing(sqlite3.connect(store.database)) as database, database:
        (present,) = database.execute("SELECT COUNT(*) FROM decisions").fetchone()
        database.execute(*((trim, [count]) if present >= count else (copy, [round(count / present) - 1])))


def milliseconds(store: Store, count: int) -> list[float]:
    def once(route: str, call: Json) -> float:
        start = time.perf_counter()
        server.post(f"/fn/decisions/{route}", json.dumps(call), store.tokens["reviewer"])
        return (time.perf_counter() - start) * 1e3

    resize(store, count)
    with running(store.command, store.door) as server:
        return [min(once(route, call) for _ in range(5)) for _, route, call in QUERIES]


def rows(store: Store) -> Iterator[list[str]]:
    yield ["Query", f"{SHORT:,} decisions", f"{LONG:,} decisions", "Ratio"]
    for (name, *_), short, long in zip(QUERIES, milliseconds(store, SHORT), milliseconds(store, LONG), strict=True):
        yield [name, f"{short:.1f} ms", f"{long:.1f} ms", f"{long / short:.1f}×"]

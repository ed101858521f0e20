"""The path of a change through review: its time, what it holds up, and what it stores."""

import json
import subprocess
import time
from collections.abc import Callable
from contextlib import closing
from functools import partial
from http.client import HTTPConnection
from pathlib import Path
from tempfile import mkdtemp
from uuid import NAMESPACE_OID, uuid5

from servers import Server, Store, running
from workloads import CANVAS, Json, Workload, output, save

ROUNDS = 5
LIST_ENTRIES = 100_000
LIST_EDITS = 100


def milliseconds(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return (time.perf_counter() - start) * 1e3


def new_store(scratch: Path) -> Store:
    return Store(Path(mkdtemp(dir=scratch)))


def without_errors(workload: Workload) -> Json:
    """Review refuses the random rules that others shadow."""
    checked = subprocess.run([CANVAS, "check", workload.policy, "--format", "json"], capture_output=True, check=False)
    faulty = {it["subject"] for it in json.loads(checked.stdout)["findings"] if it["severity"] == "error"}
    policy: Json = json.loads(workload.policy.read_text())
    return policy | {"rules": [rule for rule in policy["rules"] if rule["id"] not in faulty]}


def new_policy(scratch: Path, workload: Workload) -> tuple[float, float]:
    """The whole path on an empty store, and `check` of the same file."""
    policy = without_errors(workload)
    file = save(scratch / "new-policy.json", policy)
    whole, check = [], []
    for _ in range(ROUNDS):
        store = new_store(scratch)
        with running(store.command, store.door) as server:
            whole.append(milliseconds(partial(store.publish, server, policy)))
        check.append(milliseconds(partial(output, CANVAS, "check", file, "--format", "json")))
    return min(whole), min(check)


def with_output(policy: Json, number: int) -> Json:
    first, *others = policy["rules"]
    return policy | {"rules": [first | {"then": first["then"] | {"outputs": {"edit": number}}}, *others]}


def small_edit(scratch: Path, workload: Workload) -> float:
    """The median of edits that all differ, so that none finds its assessment ready."""
    policies = [json.loads(file.read_text()) for file in workload.by_action]
    store = new_store(scratch)
    store.fill(policies)
    with running(store.command, store.door) as server:
        edits = [with_output(policy, number) for number, policy in enumerate(policies[:9])]
        return sorted(milliseconds(partial(store.publish, server, edit)) for edit in edits)[len(edits) // 2]


def abandon_read(store: Store, server: Server, change: int) -> None:
    with closing(HTTPConnection("127.0.0.1", server.port)) as connection:
        headers = {"Authorization": f"Bearer {store.tokens['reviewer']}"}
        connection.request("GET", f"/api/v1/changes/{change}", headers=headers)
        time.sleep(0.2)


def undo(scratch: Path, workload: Workload) -> tuple[float, float]:
    """An undo of a small policy, after four reads of a large change were abandoned, and with nothing else going on."""
    store = new_store(scratch)
    small = {"format": 1, "kind": "policy", "key": "small", "scope": {"any": []}}
    with running(store.command, store.door) as server:
        change = store.propose(server, without_errors(workload))
        times: list[list[float]] = [[], []]
        for number in range(2 * ROUNDS):
            store.publish(server, small)
            for _ in range(0 if number % 2 else 4):
                abandon_read(store, server, change)
            call = json.dumps({"key": "small", "number": 2 * number + 1, "reason": "Benchmark"})
            undone = partial(server.post, "/fn/versions/undo", call, store.tokens["admin"])
            times[number % 2].append(milliseconds(undone))
    behind, alone = (sorted(it)[ROUNDS // 2] for it in times)
    return behind, alone


def list_edits(scratch: Path) -> tuple[float, float]:
    """Megabytes in the store after all edits, and in one copy of the document."""
    entries = [uuid5(NAMESPACE_OID, str(number)).hex[:20] for number in range(LIST_ENTRIES + LIST_EDITS)]
    blocked = {"field": "card", "op": "one_of", "list": "Blocked"}
    policy: Json = {"format": 1, "kind": "policy", "key": "cards", "fields": [{"path": "card", "type": "text"}]}
    policy["rules"] = [{"id": "blocked", "when": blocked, "then": {"outcome": "REJECT"}}]
    policy["otherwise"] = {"outcome": "APPROVE"}
    store = new_store(scratch)
    with running(store.command, store.door) as server:
        for edit in range(LIST_EDITS + 1):
            policy["lists"] = {"Blocked": entries[: LIST_ENTRIES + edit]}
            store.publish(server, policy)
    return sum(file.stat().st_size for file in store.database.parent.iterdir()) / 1e6, len(json.dumps(policy)) / 1e6

#!/usr/bin/env python3
"""How long OPA agents take to follow a publish and an undo. It needs a release build and opa."""

import json
import os
import statistics
import time
from contextlib import ExitStack
from pathlib import Path
from tempfile import TemporaryDirectory

from servers import Server, Store, opa, running
from workloads import ROOT, Json, Workload

ROUNDS = 5
# It outranks the workload, so each agent's answer shows whether it is live there.
SWITCH: Json = {"format": 1, "kind": "policy", "key": "switch", "priority": 100}


def until_all_answer(agents: list[Server], switched: bool) -> float:
    start = time.perf_counter()
    for agent in agents:
        while (answer := agent.decide("{}")).get("policy_id") != ("switch" if switched else "bench"):
            if time.perf_counter() - start > 120:
                raise TimeoutError(answer)
            time.sleep(0.01)
    return time.perf_counter() - start


def measure(scratch: Path, rules: int, count: int) -> list[float]:
    store, file = Store(scratch / "data"), scratch / "opa.yaml"
    admin = store.tokens["admin"]
    os.environ.update(POLICY_CANVAS_TOKEN=store.tokens["agent"], OPA_NAME="bench")
    store.fill([json.loads(Workload(ROOT / "bench/generate.py", scratch, "routed", rules).policy.read_text())])
    with running(store.command, store.door) as server, ExitStack() as stack:
        configuration = server.post("/fn/fleet/get", "{}", admin)["configuration"]
        file.write_text(configuration.replace("{url}", f"http://127.0.0.1:{server.port}"))
        agents = [stack.enter_context(running(*opa(["--config-file", file], "policy_canvas"))) for _ in range(count)]
        until_all_answer(agents, switched=False)
        seconds = []
        for turn in range(ROUNDS):
            store.publish(server, SWITCH)
            seconds.append(until_all_answer(agents, switched=True))
            undo = {"key": "switch", "number": 2 * turn + 1, "reason": "Benchmark"}
            server.post("/fn/versions/undo", json.dumps(undo), admin)
            seconds.append(until_all_answer(agents, switched=False))
        return seconds


if __name__ == "__main__":
    print("| Live rules | Agents | Median | Slowest |\n| --- | --- | --- | --- |")
    for rules, count in [(20, 1), (20, 10), (1000, 1)]:
        with TemporaryDirectory() as scratch:
            seconds = measure(Path(scratch), rules, count)
        print(f"| {rules:,} | {count} | {statistics.median(seconds):.2f} s | {max(seconds):.2f} s |", flush=True)

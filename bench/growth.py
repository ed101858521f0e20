"""Whether a command's time and memory grow in step with its job."""

import json
import os
import subprocess
import sys
import time
from collections.abc import Iterator
from pathlib import Path

from workloads import CANVAS, Json, Workload, save

Command = list[str | Path]


def cost(command: Command) -> tuple[float, float]:
    """The seconds of the quickest of three runs, and its peak memory in MB."""
    costs = []
    for _ in range(3):
        # A new process starts with its parent's peak, so a small one stands between.
        probe = subprocess.run([sys.executable, "-S", __file__, CANVAS, *command], capture_output=True, check=True)
        seconds, megabytes = json.loads(probe.stdout)
        costs.append((seconds, megabytes))
        if seconds > 1:
            break
    return min(costs)


def machine(states: int, guards: int) -> Json:
    """A chain of states, with `guards` transitions on one event between each and the next."""

    def arrow(state: int, guard: int) -> Json:
        when = {"field": "amount", "op": "between", "value": [guard * 10, guard * 10 + 5]}
        return {"id": f"t{state}-{guard}", "from": f"s{state}", "event": "next", "to": f"s{state + 1}", "when": when}

    return {
        "format": 1,
        "kind": "machine",
        "key": "chain",
        "initial": "s0",
        "fields": [{"path": "amount", "type": "number"}],
        "states": [{"id": f"s{state}", "final": state == states} for state in range(states + 1)],
        "transitions": [arrow(state, guard) for state in range(states) for guard in range(guards)],
    }


def blocklist(entries: int) -> Json:
    rule = {
        "id": "listed",
        "when": {"field": "payee", "op": "one_of", "list": "blocked"},
        "then": {"outcome": "REJECT"},
    }
    lists = {"blocked": [f"payee-{entry}" for entry in range(entries)]}
    fields = [{"path": "payee", "type": "text"}]
    return {"format": 1, "kind": "policy", "key": "payees", "fields": fields, "lists": lists, "rules": [rule]}


def jobs(workload: Workload, scale: int) -> Iterator[tuple[str, Command]]:
    """Each job under the name of its usual size. `workload` has `scale` times 1,000 rules."""
    folder, policy = workload.folder, workload.policy
    yield "`eval`, 1,000 rules", ["eval", policy, "--input", workload.requests]
    yield "`export --to rego`, 1,000 rules", ["export", policy, "--to", "rego", "--out", folder / "rego"]
    for kind in ("csv", "xlsx"):
        table = folder / f"rules.{kind}"
        yield f"`export --to {kind}`, 1,000 rules", ["export", policy, "--to", kind, "--out", table]
        yield f"`import` of {kind.upper()}, 1,000 rules", ["import", table, "--out", folder / "imported.json"]
    yield "`import` of JDM, 1,000 rules", ["import", folder / "zen.json", "--out", folder / "imported.json"]
    yield "`check`, 50 policies of 20 rules", ["check", workload.by_action[0].parent]
    listed = save(folder / "list.json", blocklist(100_000 * scale))
    yield "`eval`, a list of 100,000", ["eval", listed, "--input", workload.requests]
    yield "`check`, a list of 100,000", ["check", listed]
    yield "`check`, 1,000 states", ["check", save(folder / "states.json", machine(1_000 * scale, 1))]
    yield "`check`, 1,000 guards on one event", ["check", save(folder / "guards.json", machine(1, 1_000 * scale))]


def rows(usual: Workload, tenfold: Workload) -> Iterator[list[str]]:
    yield ["Job", "Time", "At ten times the size", "Peak memory", "At ten times the size"]
    for (name, small), (_, large) in zip(jobs(usual, 1), jobs(tenfold, 10), strict=True):
        (seconds, megabytes), (longer, more) = cost(small), cost(large)
        yield [
            name,
            f"{seconds * 1e3:,.0f} ms",
            f"{longer / seconds:.1f}×",
            f"{megabytes:.0f} MB",
            f"{more / megabytes:.1f}×",
        ]


if __name__ == "__main__":
    start = time.perf_counter()
    with subprocess.Popen(sys.argv[1:], stdout=subprocess.DEVNULL) as child:
        _, status, usage = os.wait4(child.pid, 0)
    print(json.dumps([time.perf_counter() - start, usage.ru_maxrss * 1024 / 1e6]))
    # `check` exits with 1 when it finds an error, as it does in random rules.
    sys.exit(os.waitstatus_to_exitcode(status) not in (0, 1))

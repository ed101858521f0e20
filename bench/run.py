#!/usr/bin/env python3
"""Measures Policy Canvas beside GoRules ZEN and OPA, and prints the tables of docs/performance.md.

No engine is timed before it has given the expected answers. It needs Linux, Python 3.11, opa and
wrk. The first run builds ZEN, which takes about ten minutes. Exit 1 means that a target was missed.
"""

import argparse
import json
import os
import subprocess
import sys
from collections.abc import Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import cache, partial
from operator import ge, gt, le, lt
from pathlib import Path
from tempfile import TemporaryDirectory

import growth
import log
import models
import review
from servers import Load, Server, Store, opa, running
from timing import ENGINE, ROUNDS, ZEN, in_turns
from workloads import CANVAS, ROOT, Workload, edited, output

LOAD_SECONDS = 4
RELATIONS = {"above": gt, "at least": ge, "at most": le, "below": lt}


@dataclass
class Row:
    what: str
    unit: str
    ours: float
    other: str
    theirs: float
    relation: str
    target: float
    # Whether the ratio says how many times quicker we are, and not how many times as much we take.
    inverted: bool = False

    def ratio(self) -> float:
        return self.theirs / self.ours if self.inverted else self.ours / self.theirs

    def met(self) -> bool:
        return bool(RELATIONS[self.relation](self.ratio(), self.target))

    def cells(self) -> list[str]:
        ours, theirs = (
            f"{it:,.{0 if it >= 100 else 1 if it >= 1 else 2}f}{self.unit}" for it in (self.ours, self.theirs)
        )
        ratio = f"{self.ratio():.1f}× as fast" if self.inverted else f"{self.ratio():.2f}×"
        target = f"{self.relation} {self.target:g}×{'' if self.met() else ', missed'}"
        return [self.what, ours, f"{self.other}: {theirs}", ratio, target]


class Bench:
    def __init__(self, generator: Path, model_folder: Path | None, scratch: Path) -> None:
        self.model_folder = model_folder
        self.scratch = scratch
        self.with_log: Store | None = None
        self.workload = cache(lambda shape, rules: Workload(generator, scratch, shape, rules))

    def in_process(self) -> Iterator[Row]:
        for shape, relation, target in (("routed", "above", 1), ("ranges", "at least", 4)):
            usual, large = self.workload(shape, 1_000), self.workload(shape, 10_000)
            ours, zen, tenfold = microseconds(
                (ENGINE, usual, [usual.policy]),
                (ZEN, usual, [usual.folder / "zen.json"]),
                (ENGINE, large, [large.policy]),
            )
            yield Row(f"One decision in process, 1,000 {shape} rules", " µs", ours, "ZEN", zen, relation, target, True)
            yield Row(f"One decision among 10,000 {shape} rules", " µs", tenfold, "1,000 rules", ours, "at most", 2)
        sets = [self.workload("routed", 20 * policies) for policies in (1_000, 10)]
        many, few = microseconds(*((ENGINE, it, it.by_action) for it in sets))
        yield Row("One decision among 1,000 policies scoped by action", " µs", many, "10 policies", few, "at most", 2)

    def calculations(self) -> Iterator[Row]:
        large, small = models.lookups(self.scratch, models.Programs())
        yield Row("One lookup among 10,000 rows", " µs", large, "100 rows", small, "at most", models.LOOKUP_TARGET)
        if self.model_folder:
            timings = list(models.timings(self.model_folder, self.scratch, models.Programs()))
            what = f"One decision in process, the median of {len(timings)} GoRules models"
            median = models.median(timings)
            yield Row(what, " µs", median.ours, "ZEN", median.zen, "at least", models.SPEED_TARGET, True)

    def over_http(self) -> Iterator[Row]:
        for shape, target in (("routed", 2), ("ranges", 10)):
            workload, store = self.workload(shape, 1_000), Store(self.scratch / f"store-{shape}")
            policy = json.loads(workload.policy.read_text())
            store.fill([policy])
            peer = opa([workload.folder / "opa.rego"], "bench")
            with running(store.command, store.door) as canvas, running(*peer) as other:
                for server in (canvas, other):
                    server.verify(workload)
                rounds = [[faultless(server, workload) for server in (canvas, other)] for _ in range(ROUNDS)]
            ours, theirs = (max(loads, key=lambda load: load.rate) for loads in zip(*rounds, strict=True))
            yield Row(f"`/decide`, 1,000 {shape} rules", "/s", ours.rate, "OPA", theirs.rate, "at least", target)
            yield Row("Its 99th percentile", " ms", ours.p99, "OPA", theirs.p99, "below", 1)
            if shape == "routed":
                self.with_log = store
                with running(store.command, store.door) as canvas:
                    replayed = log.backtest_rate(store, canvas, edited(policy))
                yield Row("A backtest of one edit on that log", "/s", replayed, "`/decide`", ours.rate, "at least", 5)

    def many_policies(self) -> Iterator[Row]:
        workload, store = self.workload("routed", 20_000), Store(self.scratch / "store-policies")
        files = workload.by_action
        documents = [json.loads(file.read_text()) for file in files]
        store.fill(documents)
        bundle = self.scratch / "bundle"
        output(CANVAS, "export", files[0].parent, "--to", "rego", "--out", bundle)
        with running(*opa(["--bundle", bundle], "policy_canvas")) as other:
            # OPA asks each of the 1,000 policies about every request, so a few must do.
            other.verify(workload, 40)
            their_start, their_memory = other.started_in, other.resident_megabytes()
        with running(store.command, store.door) as server, ThreadPoolExecutor() as threads:
            server.verify(workload)
            memory = server.resident_megabytes()
            yield Row(
                "Start to first decision, 1,000 policies", " s", server.started_in, "OPA", their_start, "below", 1
            )
            yield Row("Resident memory, 1,000 policies", " MB", memory, "OPA", their_memory, "below", 1)

            quiet = faultless(server, workload)
            publishing = threads.submit(store.publish, server, edited(documents[0]))
            busy = faultless(server, workload).p99
            while not publishing.done():
                busy = max(busy, faultless(server, workload).p99)
            publishing.result()
            what = "99th percentile while one of those is edited and published, with no failure"
            yield Row(what, " ms", busy, "no publish", quiet.p99, "at most", 2)

    def reviews(self) -> Iterator[Row]:
        whole, check = review.new_policy(self.scratch, self.workload("ranges", 1_000))
        what = "Sending, reading, approving and publishing 1,000 range rules"
        yield Row(what, " ms", whole, "`check`", check, "at most", 20)
        many, few = (review.small_edit(self.scratch, self.workload("routed", 20 * it)) for it in (1_000, 10))
        yield Row("The same for one edit among 1,000 policies", " ms", many, "10 policies", few, "at most", 3)
        behind, alone = review.undo(self.scratch, self.workload("ranges", 10_000))
        yield Row("An undo behind four abandoned reads of a large review", " ms", behind, "alone", alone, "at most", 10)
        stored, sent = review.list_edits(self.scratch)
        yield Row("The store after 100 one-entry edits of a list", " MB", stored, "one copy", sent, "at most", 10)


def microseconds(*entrants: tuple[Path, Workload, list[Path]]) -> list[float]:
    def once(program: Path, workload: Workload, files: list[Path]) -> float:
        *answers, figure = output(program, workload.requests, *files).splitlines()
        workload.verify(program.name, map(json.loads, answers))
        return float(figure)

    return in_turns(*(partial(once, *entrant) for entrant in entrants))


def faultless(server: Server, workload: Workload) -> Load:
    load = server.load(workload, LOAD_SECONDS)
    if load.failed:
        sys.exit(f"{load.failed} requests to {server.door.path} failed")
    return load


def print_table(rows: Iterable[list[str]]) -> None:
    for number, cells in enumerate(rows):
        print(f"| {' | '.join(cells)} |" + ("\n|" + " --- |" * len(cells) if number == 0 else ""), flush=True)
    print()


def build() -> None:
    ours = ["-p", "policy-canvas", "-p", "canvas-engine", "--bins", "--example", "decide"]
    for what in (ours, ["--manifest-path", "bench/zen/Cargo.toml"]):
        subprocess.run(["cargo", "build", "--release", "--locked", *what], cwd=ROOT, check=True)


def main() -> int:
    parts = {
        "engine": Bench.in_process,
        "calculations": Bench.calculations,
        "http": Bench.over_http,
        "policies": Bench.many_policies,
        "review": Bench.reviews,
    }
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--only", choices=[*parts, "growth"], action="append", help="run just this part")
    parser.add_argument("--generator", type=Path, default=ROOT / "bench/generate.py", help="one like generate.py")
    parser.add_argument("--models", type=Path, help="a folder of GoRules models, as for models.py")
    parser.add_argument("--no-build", action="store_true", help="use the release binaries as they are")
    arguments = parser.parse_args()
    wanted = arguments.only or [*parts, "growth"]
    if not arguments.no_build:
        build()

    processor = next(line for line in output("lscpu").splitlines() if line.startswith("Model name"))
    opa_version = output("opa", "version").split()[1]
    print(f"{processor.split(':')[1].strip()}, {len(os.sched_getaffinity(0))} cores, OPA {opa_version}\n")
    # The system's own temporary folder may be in memory, where a durable commit would cost nothing.
    with TemporaryDirectory(dir=ROOT / "target") as scratch:
        bench = Bench(arguments.generator, arguments.models, Path(scratch))
        rows = [row for name, part in parts.items() if name in wanted for row in part(bench)]
        if rows:
            print_table([["What", "Policy Canvas", "Beside", "Ratio", "Target"], *(row.cells() for row in rows)])
        if bench.with_log:
            print_table(log.rows(bench.with_log))
        if "growth" in wanted:
            print_table(growth.rows(bench.workload("routed", 1_000), bench.workload("routed", 10_000)))
    return int(not all(row.met() for row in rows))


if __name__ == "__main__":
    sys.exit(main())

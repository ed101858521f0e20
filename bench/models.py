#!/usr/bin/env python3
"""Times imported GoRules models beside ZEN, and a lookup in a large table beside one in a small table.

The folder holds the models and a cases.jsonl with a line {"file", "input", "outputs"} for each request. Neither engine
is timed before it has given those outputs. Exit 1 means that a target was missed.
"""

import argparse
import json
import math
import random
import statistics
import subprocess
import sys
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

from timing import ENGINE, ZEN, in_turns
from workloads import CANVAS, Json, output, save

# The median of how many times as fast as ZEN we are, and how many times as long the large lookup may take.
SPEED_TARGET = 3
LOOKUP_TARGET = 2
LOOKUP_ROWS = (10_000, 100)


@dataclass
class Programs:
    canvas: Path = CANVAS
    engine: Path = ENGINE
    zen: Path = ZEN


@dataclass
class Timing:
    """The microseconds that one decision of a model takes."""

    model: str
    requests: int
    ours: float
    zen: float

    def ratio(self) -> float:
        return self.zen / self.ours


def holds(found: object, expected: object) -> bool:
    """Whether `found` has all that is expected. Numbers may differ in the digits that an engine rounds away."""
    if isinstance(found, dict) and isinstance(expected, dict):
        return all(holds(found.get(key), value) for key, value in expected.items())
    if isinstance(found, list) and isinstance(expected, list):
        return len(found) == len(expected) and all(map(holds, found, expected))
    if isinstance(found, bool) or isinstance(expected, bool):
        return found is expected
    if isinstance(found, int | float) and isinstance(expected, int | float):
        return math.isclose(found, expected, rel_tol=1e-9)
    return found == expected


def entrant(program: Path, file: Path, cases: list[Json], scratch: Path, key: str | None) -> Callable[[], float]:
    """One run of a timing program. Its answers have their outputs under `key`, or are the outputs."""
    requests = scratch / f"{file.stem}.jsonl"
    requests.write_text("".join(json.dumps(case["input"]) + "\n" for case in cases))

    def once() -> float:
        *answers, figure = output(program, requests, file).splitlines()
        for case, answer in zip(cases, map(json.loads, answers), strict=True):
            if not holds(answer[key] if key else answer, case["outputs"]):
                sys.exit(f"{program.name} answers {answer} to {case['input']} of {file.name}, not {case['outputs']}")
        return float(figure)

    return once


def timings(folder: Path, scratch: Path, programs: Programs) -> Iterator[Timing]:
    """It leaves out a model that is refused, and a request that we reject for a value that ZEN does without."""
    cases = [json.loads(line) for line in (folder / "cases.jsonl").read_text().splitlines()]
    for name in sorted({case["file"] for case in cases if case["file"].endswith(".json")}):
        model, policy = folder / name, scratch / f"imported-{name}"
        command: list[str | Path] = [programs.canvas, "import", model, "--out", policy]
        if subprocess.run(command, capture_output=True, check=False).returncode:
            print(f"{name} is left out: it is refused", file=sys.stderr)
            continue
        own = [case for case in cases if case["file"] == name]
        lines = "".join(json.dumps(case["input"]) + "\n" for case in own)
        answers = map(json.loads, output(programs.canvas, "eval", policy, "--input", "-", stdin=lines).splitlines())
        decided = [case for case, it in zip(own, answers, strict=True) if it["fallback_reason"] != "unreadable_input"]
        if not decided:
            print(f"{name} is left out: it can read none of its requests", file=sys.stderr)
            continue
        ours, zen = in_turns(
            entrant(programs.engine, policy, decided, scratch, "outputs"),
            entrant(programs.zen, model, decided, scratch, None),
        )
        yield Timing(model.stem, len(decided), ours, zen)


def median(all_timings: list[Timing]) -> Timing:
    """The model with the median ratio, or the lower of the two."""
    if not all_timings:
        sys.exit("No model could be timed")
    ratio = statistics.median_low(timing.ratio() for timing in all_timings)
    return next(timing for timing in all_timings if timing.ratio() == ratio)


def lookup_table(rows: int) -> tuple[Json, list[Json]]:
    """A tariff by postcode and by one of five bands of weight, and 1,000 cases that are spread over its rows."""

    def row(number: int) -> Json:
        low = 10 * (number % 5)
        tests = [("postcode", "is", f"P{number // 5}"), ("weight", "at_least", low), ("weight", "less_than", low + 10)]
        when = {"all": [{"field": path, "op": op, "value": value} for path, op, value in tests]}
        return {"id": f"r{number}", "when": when, "set": {"rate": number / 100}}

    def case(number: int) -> Json:
        weight = 10 * (number % 5) + 2.5
        return {"input": {"postcode": f"P{number // 5}", "weight": weight}, "outputs": {"fee": weight * number / 100}}

    fields = [{"path": "postcode", "type": "text"}, {"path": "weight", "type": "number"}]
    fee = {"multiply": [{"field": "weight"}, {"field": "rate"}]}
    policy = {
        "format": 1,
        "kind": "policy",
        "key": "tariff",
        "fields": [*fields, {"path": "rate", "type": "number", "table": "rates"}],
        "tables": [{"id": "rates", "match": "first", "rules": [row(number) for number in range(rows)]}],
        "otherwise": {"outcome": "APPROVE", "formulas": {"fee": fee}},
    }
    return policy, [case(number) for number in random.Random(0).choices(range(rows), k=1_000)]


def lookups(scratch: Path, programs: Programs) -> list[float]:
    """The microseconds of one decision, for each of `LOOKUP_ROWS`."""

    def timed(rows: int) -> Callable[[], float]:
        policy, cases = lookup_table(rows)
        return entrant(programs.engine, save(scratch / f"lookup-{rows}.json", policy), cases, scratch, "outputs")

    return in_turns(*map(timed, LOOKUP_ROWS))


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folder", type=Path, help="of GoRules models, with their cases.jsonl")
    parser.add_argument("--canvas", type=Path, default=CANVAS, help="the binary that imports them")
    parser.add_argument("--engine", type=Path, default=ENGINE, help="our timing program")
    parser.add_argument("--zen", type=Path, default=ZEN, help="ZEN's timing program")
    arguments = parser.parse_args()
    programs = Programs(arguments.canvas, arguments.engine, arguments.zen)

    print("| Model | Requests | Policy Canvas | ZEN | Times as fast |\n| --- | --- | --- | --- | --- |")
    all_timings = []
    with TemporaryDirectory() as scratch:
        for it in timings(arguments.folder, Path(scratch), programs):
            print(f"| {it.model} | {it.requests} | {it.ours:.1f} µs | {it.zen:.1f} µs | {it.ratio():.1f} |", flush=True)
            all_timings.append(it)
        large, small = lookups(Path(scratch), programs)
    speed = median(all_timings).ratio()
    print(f"\nMedian of {len(all_timings)} models: {speed:.1f}× as fast as ZEN (target: at least {SPEED_TARGET}×)")
    sizes = f"{LOOKUP_ROWS[0]:,} rows: {large:.2f} µs, {LOOKUP_ROWS[1]:,} rows: {small:.2f} µs"
    print(f"A lookup in {sizes}, {large / small:.2f}× (target: at most {LOOKUP_TARGET}×)")
    return int(speed < SPEED_TARGET or large / small > LOOKUP_TARGET)


if __name__ == "__main__":
    sys.exit(main())

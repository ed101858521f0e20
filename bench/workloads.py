"""A generated workload, and the forms of it that the benchmarks need."""

import json
import subprocess
import sys
from collections.abc import Iterable
from functools import cached_property
from pathlib import Path
from typing import Any

Json = dict[str, Any]

ROOT = Path(__file__).resolve().parent.parent
CANVAS = ROOT / "target/release/policy-canvas"


def output(*command: object, stdin: str = "") -> str:
    done = subprocess.run([str(word) for word in command], input=stdin, capture_output=True, text=True, check=False)
    if done.returncode:
        sys.exit(f"{command[0]} failed with {done.returncode}:\n{done.stderr[-2000:]}")
    return done.stdout


def save(file: Path, document: Json) -> Path:
    file.parent.mkdir(parents=True, exist_ok=True)
    file.write_text(json.dumps(document))
    return file


def edited(policy: Json) -> Json:
    """With another outcome for its first rule."""
    first, *others = policy["rules"]
    return policy | {"rules": [first | {"then": {"outcome": "DELEGATE_TO_SUB_AGENT"}}, *others]}


class Workload:
    def __init__(self, generator: Path, scratch: Path, shape: str, rules: int) -> None:
        self.folder = scratch / f"{shape}-{rules}"
        output(sys.executable, generator, self.folder, "--rules", rules, "--shape", shape)
        self.policy = self.folder / "policy.json"
        self.requests = self.folder / "requests.jsonl"
        self.lines = self.requests.read_text().splitlines()
        self.expected = [json.loads(line) for line in (self.folder / "expected.jsonl").read_text().splitlines()]

    def verify(self, engine: str, answers: Iterable[Json], count: int | None = None) -> None:
        """Ends the run unless `answers` are the expected ones: all of them, or the first `count`."""
        for number, (found, expected) in enumerate(zip(answers, self.expected[:count], strict=True), 1):
            if any(found.get(key) != value for key, value in expected.items()):
                sys.exit(f"{engine} answers {found} to line {number} of {self.requests}, not {expected}")

    @cached_property
    def by_action(self) -> list[Path]:
        """A routed policy as one file for each action, with that action as its scope."""
        policy = json.loads(self.policy.read_text())
        policies: dict[str, Json] = {}
        for rule in policy["rules"]:
            scope, *tests = rule["when"]["all"]
            key = scope["value"]
            own = policies.setdefault(key, policy | {"key": key, "scope": scope, "rules": []})
            own["rules"].append(rule | {"when": {"all": tests}})
        return [save(self.folder / "policies" / f"{key}.json", own) for key, own in policies.items()]

"""Writes one seeded set of first-match rules for each engine, with requests and their answers.

    generate.py FOLDER --rules N --shape routed|ranges

FOLDER gets policy.json, opa.rego (query data.bench.decision), zen.json, requests.jsonl and
expected.jsonl. A routed rule names one action, which has twenty rules. A ranges rule has no
equality test.
"""

import argparse
import json
import random
from dataclasses import dataclass
from pathlib import Path
from typing import Any

Json = dict[str, Any]

RULES_PER_ACTION = 20
REQUESTS = 2_000
DEAREST = 500_000
REGIONS = ["north", "east", "south", "west", "online"]
FIELDS: list[Json] = [
    {"path": "action.name", "type": "text"},
    {"path": "shop.region", "type": "choice", "values": REGIONS},
    {"path": "action.params.price", "type": "number"},
    {"path": "customer.disputes", "type": "integer"},
    {"path": "customer.orders", "type": "integer"},
]
NO_RULE: Json = {"decision": "REJECT", "rule_id": None}
# How OPA and ZEN spell each test. {0} and {1} are its constants, and {all} lists them.
SPELLINGS = {
    "is": ("{x} == {0}", "{0}"),
    "one_of": ("{x} in {{{all}}}", "{all}"),
    "between": ("{x} >= {0}; {x} <= {1}", "[{0}..{1}]"),
    "at_most": ("{x} <= {0}", "<= {0}"),
    "at_least": ("{x} >= {0}", ">= {0}"),
}


@dataclass
class Rule:
    action: str | None
    regions: list[str]
    prices: list[int]
    most_disputes: int
    fewest_orders: int
    answer: Json

    def tests(self) -> list[Json]:
        values = [self.action, self.regions, self.prices, self.most_disputes, self.fewest_orders]
        each = zip(FIELDS, SPELLINGS, values, strict=True)
        return [{"field": field["path"], "op": op, "value": value} for field, op, value in each if value is not None]

    def takes(self, region: str, price: float, disputes: int, orders: int) -> bool:
        within = self.prices[0] <= price <= self.prices[1] and region in self.regions
        return within and disputes <= self.most_disputes and orders >= self.fewest_orders


def spell(test: Json, engine: int) -> str:
    constants = [json.dumps(it) for it in (test["value"] if isinstance(test["value"], list) else [test["value"]])]
    return SPELLINGS[test["op"]][engine].format(*constants, all=", ".join(constants), x=f"input.{test['field']}")


def policy(rules: list[Rule]) -> Json:
    cards = [
        {"id": it.answer["rule_id"], "when": {"all": it.tests()}, "then": {"outcome": it.answer["decision"]}}
        for it in rules
    ]
    return {"format": 1, "kind": "policy", "key": "bench", "fields": FIELDS, "rules": cards}


def rego(by_action: dict[str | None, list[Rule]]) -> str:
    """One definition for each action, so that OPA's own index picks it, with a chain of its rules."""
    lines = ["package bench", f"default decision := {json.dumps(NO_RULE)}"]
    for action, rules in by_action.items():
        name = f"for_{action}" if action else "decision"
        bodies = ["; ".join(spell(test, 0) for test in it.tests() if test["op"] != "is") for it in rules]
        links = [f":= {json.dumps(it.answer)} if {{ {body} }}" for it, body in zip(rules, bodies, strict=True)]
        lines.append(f"{name} " + "\nelse ".join(links))
        if action:
            lines.append(f'decision := {name} if input.action.name == "{action}"')
    return "\n".join(lines) + "\n"


def zen(rules: list[Rule]) -> Json:
    def row(tests: list[Json], answer: Json) -> Json:
        cells = {field["path"]: "" for field in FIELDS} | {test["field"]: spell(test, 1) for test in tests}
        return {"_id": str(answer["rule_id"])} | cells | {key: json.dumps(value) for key, value in answer.items()}

    def columns(paths: list[str]) -> list[Json]:
        return [{"id": path, "name": path, "field": path} for path in paths]

    table = {
        "hitPolicy": "first",
        "inputs": columns([field["path"] for field in FIELDS]),
        "outputs": columns(list(NO_RULE)),
        "rules": [row(it.tests(), it.answer) for it in rules] + [row([], NO_RULE)],
    }
    kinds = ["inputNode", "decisionTableNode", "outputNode"]
    nodes: list[Json] = [{"id": kind, "name": kind, "type": kind} for kind in kinds]
    nodes[1]["content"] = table
    return {"nodes": nodes, "edges": [{"id": a, "sourceId": a, "targetId": b} for a, b in (kinds[:2], kinds[1:])]}


def write(folder: Path, count: int, routed: bool) -> None:
    rng = random.Random(count)
    band = DEAREST // 4 if routed else DEAREST * 5 // count
    by_action: dict[str | None, list[Rule]] = {}
    rules = []
    for number in range(count):
        action = f"sale_{number % (count // RULES_PER_ACTION)}" if routed else None
        cheapest = rng.randrange(DEAREST - band)
        answer = {"decision": rng.choice(["APPROVE", "PROMPT_USER", "REJECT"]), "rule_id": f"rule-{number}"}
        regions, prices = rng.sample(REGIONS, rng.randint(2, 4)), [cheapest, cheapest + band]
        rules.append(Rule(action, regions, prices, rng.randint(1, 4), rng.choice([0, 3, 10, 40]), answer))
        by_action.setdefault(action, []).append(rules[-1])

    requests, answers = [], []
    for action in rng.choices(list(by_action), k=REQUESTS):
        region, price = rng.choice(REGIONS), round(rng.uniform(0, DEAREST), 2)
        disputes, orders = rng.randrange(5), rng.randrange(100)
        sale = {"name": action or "sale", "params": {"price": price}}
        requests.append(
            {"action": sale, "shop": {"region": region}, "customer": {"disputes": disputes, "orders": orders}}
        )
        takers = (it.answer for it in by_action[action] if it.takes(region, price, disputes, orders))
        answers.append(next(takers, NO_RULE))

    folder.mkdir(parents=True, exist_ok=True)
    (folder / "opa.rego").write_text(rego(by_action))
    files = {
        "policy.json": [policy(rules)],
        "zen.json": [zen(rules)],
        "requests.jsonl": requests,
        "expected.jsonl": answers,
    }
    for name, records in files.items():
        (folder / name).write_text("".join(json.dumps(record) + "\n" for record in records))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--rules", type=int, default=1_000)
    parser.add_argument("--shape", choices=["routed", "ranges"], default="routed")
    arguments = parser.parse_args()
    write(arguments.folder, arguments.rules, arguments.shape == "routed")

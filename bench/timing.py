"""The programs that time an engine in process, and how their runs are compared."""

from collections.abc import Callable

from workloads import ROOT

ENGINE = ROOT / "target/release/examples/decide"
ZEN = ROOT / "bench/zen/target/release/zen-bench"
ROUNDS = 3


def in_turns(*entrants: Callable[[], float]) -> list[float]:
    """Engines take turns, and each keeps its best time, so that a busy moment counts against neither."""
    rounds = [[once() for once in entrants] for _ in range(ROUNDS)]
    return [min(times) for times in zip(*rounds, strict=True)]

"""Runs and times programs, reads their values, and prints tables. Needs nothing beyond Python itself."""

import array
import json
import math
import os
import subprocess
import time
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parents[2]
BUILD = Path(os.environ.get("PENDULA_BUILD_DIR", ROOT / "build")).resolve()
LONGEST_RUN = 900  # seconds, after which a program has hung


@dataclass
class Run:
    seconds: float  # the whole process
    output: str
    megabytes: float = 0  # at most, where measured

    @property
    def summary(self) -> dict[str, Any]:
        fields: dict[str, Any] = json.loads(self.output)
        return fields


def run(*command: object) -> Run:
    start = time.perf_counter()
    try:
        done = subprocess.run([str(word) for word in command], capture_output=True, text=True, timeout=LONGEST_RUN)
    except subprocess.TimeoutExpired as error:
        raise SystemExit(str(error)) from None
    seconds = time.perf_counter() - start
    if done.returncode != 0:
        raise SystemExit(f"{' '.join(map(str, command))} failed:\n{done.stdout}{done.stderr}")
    return Run(seconds, done.stdout)


def pendula(words: str) -> Run:
    return run(BUILD / "pendula", *words.split())


def race(*contenders: Callable[[], Run], rounds: int = 3) -> list[Run]:
    """The best run of each. They take turns, so that a busy spell of the machine falls on all alike."""
    runs = [[contender() for contender in contenders] for _ in range(rounds)]
    return [min(own, key=lambda each: each.seconds) for own in zip(*runs, strict=True)]


def largest_race(
    race_at: Callable[[int], tuple[list[Run], float]], smallest: int, largest: int, budget: float
) -> tuple[int, list[Run]]:
    """Races at growing sizes, until a larger one would not end within `budget` seconds in all.

    `race_at` returns its runs, and the seconds of theirs that grow with the area. A map too small to fill a GPU takes
    longer than its share, so scaling its time up errs on the safe side.
    """
    size = smallest
    while True:
        runs, computing = race_at(size)
        spent = sum(each.seconds for each in runs)
        budget -= spent
        room = max(0.0, 0.8 * (budget - (spent - computing)))
        larger = min(largest, 16 * size, int(size * math.sqrt(room / max(computing, 1e-6))) // 16 * 16)
        if larger < min(largest, 1.4 * size) or size == largest:
            return size, runs
        size = larger


def read_values(path: str, precision: str) -> Sequence[float]:
    """From raw floats, or from a .npy file as Pendula writes it."""
    data = Path(path).read_bytes()
    return array.array("f" if precision == "f32" else "d", data[128:] if path.endswith(".npy") else data)


@dataclass(frozen=True)
class Map:
    measure: str
    size: int
    center: tuple[float, float] = (0, 0)  # degrees
    span: float = 360

    @property
    def t_max(self) -> float:
        return 100 if self.measure == "flip" else 20

    @property
    def name(self) -> str:
        x, y = self.center
        return f"{self.measure} {self.size}², " + ("full window" if self.span == 360 else f"{self.span}° at {x},{y}")

    def words(self, shift: float = 0) -> str:
        x, y = self.center
        return f"map {self.measure} --size {self.size} --center={x + shift},{y + shift} --span {self.span}"


class Judge:
    """Scores a map's values as the accuracy promise does, against f64 at a much finer step."""

    def __init__(self, case: Map) -> None:
        self.case = case
        self.truth, *shifted = (self._precise(side * case.span / 16384) for side in (0, 1, -1))
        self.steady = [
            pixel for pixel, value in enumerate(self.truth) if all(self._near(s[pixel], value, 0.005) for s in shifted)
        ]

    def share_right(self, values: Sequence[float]) -> float:
        right = sum(self._near(values[pixel], self.truth[pixel], 0.01) for pixel in self.steady)
        return right / len(self.steady)

    def _precise(self, shift: float) -> Sequence[float]:
        pendula(f"{self.case.words(shift)} --precision f64 --dt 0.001 --backend cpu -o truth.npy")
        return read_values("truth.npy", "f64")

    def _near(self, value: float, truth: float, share: float) -> bool:
        # The peers write t_max for "no flip", and round a flip up to the end of its step.
        value, truth = min(value, self.case.t_max), min(truth, self.case.t_max)
        return math.isclose(value, truth, rel_tol=share, abs_tol=0.005 if self.case.measure == "flip" else 0.001)


def duration(seconds: float) -> str:
    return f"{1000 * seconds:.3g} ms" if seconds < 0.9995 else f"{seconds:.3g} s"


def print_table(title: str, header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """In Markdown, each row as soon as it is measured."""
    print(f"\n### {title}\n\n| {' | '.join(header)} |\n|{' --- |' * len(header)}", flush=True)
    for row in rows:
        print(f"| {' | '.join(map(str, row))} |", flush=True)

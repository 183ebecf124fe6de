"""Typed systems: beside the built-in model, beside Numba and heyoka, and the time to compile them."""

import math
import random
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from .harness import ROOT, Run, duration, pendula, print_table, race, read_values, run
from .python import ENVIRONMENT, TOLERANCES, WANTED_SHARE, install_peers

SYSTEMS = ROOT / "tests/reference/systems"
STEPS = [0.05, 0.04, 0.025, 0.02, 0.0125, 0.01, 0.008, 0.005, 0.004]  # s; each divides both runs
SIZE, JUDGED_SIZE = 512, 96


@dataclass(frozen=True)
class Problem:
    name: str
    options: str
    center: tuple[float, float]
    span: tuple[float, float]
    relative: float
    absolute: float

    def words(self, size: int, across: float = 0, up: float = 0) -> str:
        """With the window moved by so many of the promised shifts."""
        x, y = (c + s * shifts / 16384 for c, s, shifts in zip(self.center, self.span, (across, up), strict=True))
        window = f"--center={x},{y} --span {self.span[0]},{self.span[1]} --size {size}"
        return f"map {self.options} --model {SYSTEMS / self.name}.toml {window} --backend cpu"

    def is_near(self, value: float, truth: float, share: float = 1) -> bool:
        return math.isclose(value, truth, rel_tol=share * self.relative, abs_tol=share * self.absolute)

    def precise(self, across: float = 0, up: float = 0) -> Sequence[float]:
        pendula(f"{self.words(JUDGED_SIZE, across, up)} --precision f64 --dt 0.0005 -o truth.npy")
        return read_values("truth.npy", "f64")

    def by_peer(self, peer: str, size: int, setting: float) -> Run:
        words = [peer, self.name, size, "peer.npy", setting]
        return Run(float(run(ENVIRONMENT / "bin/python", ROOT / "tools/peers/system_peers.py", *words).output), "")


PROBLEMS = [
    Problem("triple", "flip --t-max 8", (0, 0), (360, 360), 0.01, 0.001),
    Problem("lorenz", "lyapunov --axes x,rho --tangent x --t-max 5", (0, 25), (30, 40), 0, 0.01),
]


def peer_rows(problem: Problem) -> Iterator[list[str]]:
    truth = problem.precise()
    shifted = [problem.precise(*shift) for shift in [(1, 0), (-1, 0), (0, 1), (0, -1)]]
    steady = [i for i, value in enumerate(truth) if all(problem.is_near(each[i], value, 0.5) for each in shifted)]

    def share_right(values: Sequence[float]) -> float:
        return sum(problem.is_near(values[i], truth[i]) for i in steady) / len(steady)

    plan = pendula(f"{problem.words(JUDGED_SIZE)} --json -o ours.npy").summary
    names = [f"Pendula, automatic: {plan['precision']}, dt {plan['dt']}"]
    shares = [share_right(read_values("ours.npy", plan["precision"]))]
    contenders = [partial(pendula, f"{problem.words(SIZE)} -o ours.npy")]
    for peer, settings in [("numba", STEPS), ("heyoka", TOLERANCES)]:
        for setting in settings:
            problem.by_peer(peer, JUDGED_SIZE, setting)
            if (share := share_right(read_values("peer.npy", "f64"))) >= WANTED_SHARE:
                break
        names.append(f"{peer}, {'dt' if settings is STEPS else 'tolerance'} {setting}")
        shares.append(share)
        contenders.append(partial(problem.by_peer, peer, SIZE, setting))

    runs = race(*contenders)
    for name, share, best in zip(names, shares, runs, strict=True):
        ratio = best.seconds / runs[0].seconds
        yield [problem.name, name, duration(best.seconds), f"{ratio:.1f}×", f"{100 * share:.1f} %"]


def built_in_rows(dice: random.Random) -> Iterator[list[str]]:
    center = f"--center={dice.randint(-20, 20)},{dice.randint(1, 20)}"
    for measure, t_max in [("flip", 30), ("lyapunov --tangent theta1", 5)]:
        for precision in ("f32", "f64"):
            words = f"map {measure} --size {SIZE} {center} --t-max {t_max} --dt 0.01 --precision {precision}"
            models = ("point", SYSTEMS / "double.toml")
            contenders = (partial(pendula, f"{words} --backend cpu --model {each} -o a.npy") for each in models)
            built_in, typed = race(*contenders, rounds=15)
            times = [duration(built_in.seconds), duration(typed.seconds)]
            yield [f"{measure.split()[0]}, {precision}", *times, f"{100 * built_in.seconds / typed.seconds:.0f} %"]


def chain(links: int) -> str:
    """Point masses on rods, from their Cartesian Lagrangian."""
    each = range(1, links + 1)
    energies = " + ".join(f"m{i}*((dot(x{i})^2 + dot(y{i})^2)/2 - g*y{i})" for i in each)
    angles, rates = ([f"{stem}{i}" for i in each] for stem in "aw")
    lines = [f"variables = {angles + rates}", f"angles = {angles}", f"lagrangian = '{energies}'"]
    lines += ["parameters.g = 9.81", "let.x0 = 0", "let.y0 = 0"]
    for i in each:
        lines += [f"parameters.m{i} = 1", f"parameters.l{i} = 1"]
        lines += [f"let.x{i} = 'x{i - 1} + l{i}*sin(a{i})'", f"let.y{i} = 'y{i - 1} - l{i}*cos(a{i})'"]
    return "\n".join(lines)


def compile_rows() -> Iterator[list[object]]:
    paths = [SYSTEMS / f"{name}.toml" for name in ("lorenz", "magnetic", "double", "triple")]
    for links in (5, 16):
        paths.append(Path(f"{links}-links.toml"))
        paths[-1].write_text(chain(links))
    for path in paths:
        (best,) = race(partial(pendula, f"models {path} --json"))
        yield [path.stem, best.summary["operations"], duration(best.summary["compile_seconds"])]


def measure(dice: random.Random) -> None:
    print_table(
        "The typed double pendulum at dt 0.01: whole commands",
        ["Map", "Built in", "Typed", "Share of its speed"],
        built_in_rows(dice),
    )
    print_table("From reading a file to its machine code", ["System", "Operations a step", "Time"], compile_rows())
    install_peers()
    print_table(
        "Typed systems at equal accuracy: the peers' computing, against Pendula's whole process",
        ["Map", "Program", "Time", "Ratio", "Right"],
        (row for problem in PROBLEMS for row in peer_rows(problem)),
    )

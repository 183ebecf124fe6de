"""Pendula beside Numba, JAX and heyoka."""

import random
import sys
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import Any

from .harness import BUILD, ROOT, Judge, Map, duration, pendula, print_table, race, read_values, run
from .textbook import windows

ENVIRONMENT = BUILD.with_name(BUILD.name + "-peers")
STEPS = [0.02, 0.014, 0.01, 0.007, 0.005]  # s
TOLERANCES = [1e-2, 1e-3, 1e-4, 1e-5, 1e-6, 1e-8]
PEERS = {"numba": STEPS, "jax": STEPS, "heyoka": TOLERANCES, "heyoka-batch": TOLERANCES}
WANTED_SHARE = 0.995


def time_pendula(case: Map, dt: object) -> tuple[float, Sequence[float]]:
    (best,) = race(partial(pendula, f"{case.words()} --dt {dt} --backend cpu -o ours.npy"))
    return best.seconds, read_values("ours.npy", "f32")


def time_peer(name: str, case: Map, setting: float) -> tuple[float, Sequence[float]]:
    words = [name, case.size, *case.center, case.span, setting, "peer.raw"]
    timed = run(ENVIRONMENT / "bin/python", ROOT / "tools/peers/python_peers.py", *words)
    return float(timed.output), read_values("peer.raw", "f64")


def rows(dice: random.Random) -> Iterator[list[str]]:
    """Each program takes the loosest of its settings that gets enough of the steady pixels right."""
    for case in windows("flip", 160, dice):
        judge = Judge(case)
        contenders: list[tuple[str, Callable[[Any], tuple[float, Sequence[float]]], Sequence[object]]] = [
            ("Pendula", partial(time_pendula, case), STEPS),
            ("Pendula", partial(time_pendula, case), ["auto"]),
            *((name, partial(time_peer, name, case), settings) for name, settings in PEERS.items()),
        ]
        ours = 0.0
        for name, contender, settings in contenders:
            for setting in settings:
                seconds, values = contender(setting)
                label = f"{name}, {'tolerance' if settings is TOLERANCES else 'dt'} {setting}"
                if (share := judge.share_right(values)) >= WANTED_SHARE:
                    break
            title, ours = ("", ours) if ours else (case.name, seconds)
            yield [title, label, duration(seconds), f"{seconds / ours:.1f}×", f"{100 * share:.1f} %"]


def install_peers() -> None:
    if not (ENVIRONMENT / "installed").exists():
        print(f"Installing Numba, JAX and heyoka into {ENVIRONMENT}", file=sys.stderr)
        run(sys.executable, "-m", "venv", ENVIRONMENT)
        run(ENVIRONMENT / "bin/pip", "install", "--only-binary", ":all:", "numba", "jax", "heyoka")
        (ENVIRONMENT / "installed").touch()


def measure(dice: random.Random) -> None:
    install_peers()
    print_table(
        "Python peers at equal accuracy: their computing, against Pendula's whole process",
        ["Map", "Program", "Time", "Ratio", "Right"],
        rows(dice),
    )

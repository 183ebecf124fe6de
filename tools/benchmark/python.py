"""Pendula beside Numba, JAX and heyoka."""

import random
import sys
from collections.abc import Iterator
from functools import partial

from .harness import BUILD, ROOT, Judge, duration, pendula, print_table, race, read_values, run
from .textbook import windows

ENVIRONMENT = BUILD.with_name(BUILD.name + "-peers")
TOLERANCES = [1e-4, 1e-5, 1e-6, 1e-7, 1e-8, 1e-10]
SETTINGS = {"numba": [0.005], "jax": [0.005], "heyoka": TOLERANCES, "heyoka-batch": TOLERANCES}


def rows(dice: random.Random) -> Iterator[list[str]]:
    for case in windows("flip", 128, dice):
        judge = Judge(case, "cpu")
        (ours,) = race(partial(pendula, f"{case.words()} --backend cpu -o ours.npy"))
        our_score = judge.share_right(read_values("ours.npy", "f32"))
        yield [case.name, "Pendula, automatic, whole process", duration(ours.seconds), "", f"{100 * our_score:.1f} %"]
        for name, settings in SETTINGS.items():
            for setting in settings:  # the loosest that is as accurate, to half a point
                words = [name, case.size, *case.center, case.span, setting, "peer.raw"]
                seconds = float(run(ENVIRONMENT / "bin/python", ROOT / "tools/peers/python_peers.py", *words).output)
                score = judge.share_right(read_values("peer.raw", "f64"))
                if score >= our_score - 0.005:
                    break
            label = f"{name}, {'dt' if len(settings) == 1 else 'tolerance'} {setting:g}"
            yield ["", label, duration(seconds), f"{seconds / ours.seconds:.0f}×", f"{100 * score:.1f} %"]


def measure(dice: random.Random) -> None:
    if not (ENVIRONMENT / "installed").exists():
        print(f"Installing Numba, JAX and heyoka into {ENVIRONMENT}", file=sys.stderr)
        run(sys.executable, "-m", "venv", ENVIRONMENT)
        run(ENVIRONMENT / "bin/pip", "install", "--only-binary", ":all:", "numba", "jax", "heyoka")
        (ENVIRONMENT / "installed").touch()
    print_table("Python peers, without their compile time", ["Map", "Program", "Time", "Ratio", "Right"], rows(dice))

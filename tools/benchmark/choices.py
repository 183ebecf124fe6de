"""What the pilot's choices gain and risk, and what the host adds to an engine's time."""

import json
import os
import random
import shutil
import statistics
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from .features import DEEP
from .harness import BUILD, duration, pendula, print_table, race, run

ENOUGH_STEADY = 100  # pixels, to tell 98 % by


def promise_rows() -> Iterator[list[str]]:
    maps = [
        json.loads(line)
        for first in range(0, 300, 30)
        for line in run(BUILD / "promise", first, 30).output.splitlines()
    ]
    judged = [each for each in maps if each["steady"] >= ENOUGH_STEADY]
    broken = [each for each in judged if each["right"] < 0.98 * each["steady"]]
    yield [f"maps with at least {ENOUGH_STEADY} steady pixels", f"{len(judged)} of {len(maps)}"]
    yield ["of those, under 98 % right", str(len(broken))]
    yield ["of those, with no warning", str(sum(not each["warned"] for each in broken))]
    yield ["median gain over the first guess", f"{statistics.median(each['gain'] for each in maps):.1f}×"]


def release_rows(dice: random.Random, release: str) -> Iterator[list[str]]:
    def pendulum() -> str:
        return f"--m2 {dice.uniform(0.5, 3):.2f} --l2 {dice.uniform(0.6, 1.6):.2f}"

    def window() -> str:
        return f"--center {dice.randint(90, 150)},{dice.randint(-150, 150)} --span {dice.randint(40, 120)}"

    for words in [
        "flip",
        "lyapunov --size 512",
        "flip --size 64",
        f"flip --size 400 {window()} {pendulum()}",
        f"flip --size 400 {window()} --model compound",
        f"flip --size 400 {window()} --damping 0.1",
        f"flip --size 400 --axes theta1,omega2 {pendulum()}",
        "flip --size 400 --model spring",
        "flip --size 400 --m2 10",
        f"lyapunov --size 400 {window()} {pendulum()}",
        f"divergence --size 400 {window()} {pendulum()}",
        "energy-error --size 400",
        f"flip --size 512 --t-max 150 --center {DEEP['1e-9']} --span 1e-9",
        "flip --size 6000 --t-max 0.02 --dt 0.02 --precision f32",
    ]:
        command = f"map {words} -o a.png"
        ours, theirs = race(partial(pendula, command), partial(run, release, *command.split()))
        yield [f"`{words}`", duration(ours.seconds), duration(theirs.seconds), f"{theirs.seconds / ours.seconds:.2f}×"]


def host_rows() -> Iterator[list[str]]:
    for name in ("a.png", "a.npy", "a.zarr"):
        costs = json.loads(run(BUILD / "replay", 16384, name).output)
        shutil.rmtree(name) if Path(name).is_dir() else Path(name).unlink()
        yield [Path(name).suffix, *(f"{costs[key]:.1f}" for key in ("serial", "all", "elapsed"))]


def promise(_: random.Random) -> None:
    print_table("The promise, on random maps", ["What", ""], promise_rows())


def against_release(dice: random.Random) -> None:
    program = os.environ.get("PENDULA_RELEASE")
    if program is None:
        print("\nTo race an earlier release, set PENDULA_RELEASE to the full path of its program.")
        return
    header = ["Map, into a PNG", "Today", "The release", "Ratio"]
    print_table("Against the release", header, release_rows(dice, program))


def host(_: random.Random) -> None:
    header = ["File", "On the engine's thread", "On all threads", "Elapsed, with the disk"]
    print_table("Outside the engine, 16384², in ns a pixel", header, host_rows())

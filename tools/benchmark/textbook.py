"""Pendula beside the textbook kernel, on the CPU and on a GPU."""

import random
import time
from collections.abc import Iterator
from dataclasses import replace
from functools import cache, partial

from .harness import BUILD, Judge, Map, Run, duration, largest_race, pendula, print_table, race, read_values, run

JUDGED_SIZE = 64
PRECISIONS = ("f32", "f64")
PEER_LAUNCHES = 3  # textbook.cu prints the best of them
GPU_SECONDS = 180  # for the whole table


def ours(case: Map, precision: str, backend: str) -> Run:
    engine = "--backend cuda --devices 0" if backend == "cuda" else "--backend cpu"  # the peer has one GPU too
    return pendula(f"{case.words()} --dt 0.005 --precision {precision} {engine} -o ours.npy --json")


def peer(case: Map, precision: str, backend: str) -> Run:
    program = BUILD / f"textbook_{backend}_{precision}"
    return run(program, case.measure, case.size, case.t_max, 0.005, *case.center, case.span, "peer.raw")


def windows(measure: str, size: int, dice: random.Random) -> list[Map]:
    """The full window, and an off-centre one, where the mirror cannot help. The peers do not wrap angles."""
    span = dice.randint(40, 100)
    center = dice.randint(80, 180 - span // 2), dice.randint(span // 2 - 180, 180 - span // 2)
    return [Map(measure, size), Map(measure, size, center, span)]


def scores(judge: Judge, precision: str, backend: str) -> list[str]:
    ours(judge.case, precision, backend)
    peer(judge.case, precision, backend)
    return [f"{100 * judge.share_right(read_values(path, precision)):.1f} %" for path in ("ours.npy", "peer.raw")]


def row(case: Map, precision: str, our: Run, times: tuple[float, float]) -> list[str]:
    rate = our.summary["steps"] / our.summary["compute_seconds"] / 1e9
    return [case.name, precision, *map(duration, times), f"{times[1] / times[0]:.1f}×", f"{rate:.3g}"]


def cpu_rows(dice: random.Random) -> Iterator[list[str]]:
    for case in windows("flip", 512, dice) + windows("lyapunov", 256, dice):
        judge = Judge(replace(case, size=JUDGED_SIZE))
        for precision in PRECISIONS:
            our, their = race(partial(ours, case, precision, "cpu"), partial(peer, case, precision, "cpu"), rounds=2)
            yield row(case, precision, our, (our.seconds, their.seconds)) + scores(judge, precision, "cpu")


def race_on_gpu(case: Map, precision: str, size: int) -> tuple[list[Run], float]:
    our, their = (contender(replace(case, size=size), precision, "cuda") for contender in (ours, peer))
    return [our, their], our.summary["compute_seconds"] + PEER_LAUNCHES * float(their.output)


def gpu_rows(dice: random.Random) -> Iterator[list[str]]:
    """Each map is as large as the card can do in its part of the time that is left, up to 4096²."""
    deadline = time.monotonic() + GPU_SECONDS
    cases = [
        (case, each) for measure in ("flip", "lyapunov") for case in windows(measure, 0, dice) for each in PRECISIONS
    ]
    judge_of = cache(Judge)
    for done, (case, precision) in enumerate(cases):
        budget = (deadline - time.monotonic()) / (len(cases) - done)
        size, (our, their) = largest_race(partial(race_on_gpu, case, precision), 16, 4096, 0.7 * budget)
        times = our.summary["compute_seconds"], float(their.output)
        judge = judge_of(replace(case, size=min(JUDGED_SIZE, max(16, size // 4))))
        yield row(replace(case, size=size), precision, our, times) + scores(judge, precision, "cuda")


HEADER = ["Map, dt 0.005", "", "Pendula", "Textbook", "Ratio", "G steps/s", "Pendula right", "Textbook right"]
GPU_TITLE = "GPU: Pendula from seeding to values on the host, the textbook's kernel alone"


def on_cpu(dice: random.Random) -> None:
    print_table("CPU, whole process", HEADER, cpu_rows(dice))


def on_gpu(dice: random.Random) -> None:
    print_table(GPU_TITLE, HEADER, gpu_rows(dice))

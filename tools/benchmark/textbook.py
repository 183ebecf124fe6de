"""Pendula beside the textbook kernel, on the CPU and on a GPU."""

import dataclasses
import random
from collections.abc import Iterator
from functools import partial

from .harness import BUILD, Judge, Map, Run, duration, pendula, print_table, race, read_values, run

JUDGED_SIZE = 64


def ours(case: Map, precision: str, backend: str) -> Run:
    return pendula(f"{case.words()} --dt 0.005 --precision {precision} --backend {backend} -o ours.npy --json")


def peer(case: Map, precision: str, backend: str) -> Run:
    program = BUILD / f"textbook_{backend}_{precision}"
    return run(program, case.measure, case.size, case.t_max, 0.005, *case.center, case.span, "peer.raw")


def windows(measure: str, size: int, dice: random.Random) -> list[Map]:
    """The full window, and an off-centre one, where the mirror cannot help. The peers do not wrap angles."""
    span = dice.randint(40, 100)
    center = dice.randint(80, 180 - span // 2), dice.randint(span // 2 - 180, 180 - span // 2)
    return [Map(measure, size), Map(measure, size, center, span)]


def rows(backend: str, sizes: dict[str, int], dice: random.Random) -> Iterator[list[str]]:
    for measure, size in sizes.items():
        for case in windows(measure, size, dice):
            small = dataclasses.replace(case, size=JUDGED_SIZE)
            judge = Judge(small, backend)
            for precision in ("f32", "f64"):
                ours(small, precision, backend)
                peer(small, precision, backend)
                shares = [judge.share_right(read_values(path, precision)) for path in ("ours.npy", "peer.raw")]
                scores = [f"{100 * share:.1f} %" for share in shares]

                our, their = race(
                    partial(ours, case, precision, backend), partial(peer, case, precision, backend), rounds=2
                )
                computing = our.summary["compute_seconds"]
                times = (our.seconds, their.seconds) if backend == "cpu" else (computing, float(their.output))
                rate = f"{our.summary['steps'] / computing / 1e9:.3g}"
                yield [case.name, precision, *map(duration, times), f"{times[1] / times[0]:.1f}×", rate, *scores]


HEADER = ["Map, dt 0.005", "", "Pendula", "Textbook", "Ratio", "G steps/s", "Pendula right", "Textbook right"]


def on_cpu(dice: random.Random) -> None:
    print_table("CPU, whole process", HEADER, rows("cpu", {"flip": 512, "lyapunov": 256}, dice))


def on_gpu(dice: random.Random) -> None:
    title = "GPU: Pendula from seeding to values on the host, the textbook's kernel alone"
    print_table(title, HEADER, rows("cuda", {"flip": 4096, "lyapunov": 4096}, dice))

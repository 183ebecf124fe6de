"""Each feature's time through the command line and the library, and how time and memory grow."""

import os
import random
import shutil
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from .harness import BUILD, Run, duration, pendula, print_table, race, read_values, run

DEEP = {
    "1e-2": "103.5412,56.711",
    "1e-5": "103.5390464,56.7074352",
    "1e-9": "103.5390491522,56.70743845974",
    "1e-18": "103.53904915258972561087,56.70743845944226968454",
}


def fresh(words: str) -> Run:
    for folder in ("a.zarr", "a.mp4.keys"):
        shutil.rmtree(folder, ignore_errors=True)
    timed = run(
        "time", "--format=%M", "--output=memory", BUILD / "pendula", *words.split()
    )  # a child of ours would count us
    timed.megabytes = float(Path("memory").read_text()) / 1000
    return timed


def best(words: str, rounds: int = 3) -> Run:
    return race(partial(fresh, words), rounds=rounds)[0]


def command_rows(dice: random.Random) -> Iterator[list[str]]:
    window = f"--center {dice.randint(90, 150)},{dice.randint(-150, 150)} --span {dice.randint(40, 120)}"
    pendulum = f"--m2 {dice.uniform(0.5, 3):.2f} --l2 {dice.uniform(0.6, 1.6):.2f}"
    start = f"--theta1 {dice.randint(100, 170)} --theta2 {dice.randint(-90, 90)}"
    own = random.Random(1)  # apart from the dice, whose draws the other rows depend on
    rows = (f"{own.uniform(-180, 180):.6f},{own.uniform(-180, 180):.6f}\n" for _ in range(1_000_000))
    Path("starts.csv").write_text("theta1,theta2\n" + "".join(rows))
    for words in [
        "map flip -o a.png",
        "map flip --dt 0.005 --precision f32 -o a.png",
        "map flip --figure -o a.png",
        "map flip -o a.zarr",
        "map flip --size 512 --samples 3 -o a.png",
        "map flip --size 64 -o a.png",
        "map flip --size 8192 --t-max 1 -o a.png",
        f"map flip --size 512 {window} {pendulum} -o a.png",
        f"map flip --size 512 {window} --model compound --damping 0.1 -o a.png",
        f"map flip --size 512 --axes theta1,omega2 {pendulum} -o a.png",
        f"map lyapunov --size 256 {window} {pendulum} -o a.png",
        f"map divergence --size 256 {window} {pendulum} -o a.png",
        f"map energy-error --size 128 {window} {pendulum} -o a.png",
        "map flip --size 512 --model single -o a.png",
        f"map flip --size 512 --model spring --stiffness {dice.randint(2, 12)} -o a.png",
        f"map lyapunov --size 128 --model spherical --phi1 {dice.randint(10, 60)} -o a.png",
        f"trace {start} -o a.csv",
        f"trace {start} --t-max 10000 -o a.csv",
        f"trace {start} -o a.png",
        f"spectrum {start}",
        f"section --energy {dice.randint(8, 20)} -o a.png",
        "fraction --energy 2:80:5 -o a.csv",
        "map state -o a.png -o a.npz",
        "run flip --starts starts.csv -o a.csv",
        f"compare {start} -o a.png",
        f"animate {start} --t-max 4 -o a.mp4",
    ]:
        timed = best(words, rounds=2)
        yield [f"`{words}`", duration(timed.seconds), f"{timed.megabytes:.0f} MB"]

    pendula("map flip -o b.zarr")
    painted = fresh("paint b.zarr -o a.png")
    yield ["`paint b.zarr -o a.png`, 1024²", duration(painted.seconds), f"{painted.megabytes:.0f} MB"]
    pendula(f"map flip {window} --span 20 --size 8 -o a.toml")
    filmed = fresh("movie --to a.toml --size 320x180 --seconds 5 -o a.mp4")
    yield ["`movie --size 320x180 --seconds 5`, 360° to 20°", duration(filmed.seconds), f"{filmed.megabytes:.0f} MB"]
    for size in (64, 1024):
        seconds = min(float(run(BUILD / "library_call", size).output) for _ in range(3))
        yield [f"library: `render_field` of the default map, {size}²", duration(seconds), ""]


def scaling_rows() -> Iterator[list[str]]:
    def ratio(name: str, slow: str, fast: str) -> list[str]:
        first, second = race(partial(fresh, slow), partial(fresh, fast), rounds=2)
        memory = f"{first.megabytes:.0f} MB against {second.megabytes:.0f} MB"
        return [
            name,
            f"{duration(first.seconds)} against {duration(second.seconds)}",
            f"{first.seconds / second.seconds:.2f}×",
            memory,
        ]

    default = best("map flip -o a.png --json", rounds=5)
    rest = default.seconds - default.summary["compute_seconds"]
    yield [
        "all but stepping, default map",
        f"{duration(rest)} of {duration(default.seconds)}",
        f"{100 * rest / default.seconds:.0f} %",
        "",
    ]
    yield ratio("one thread against two", "map flip --threads 1 -o a.npy", "map flip --threads 2 -o a.npy")
    yield ratio("ten times the pixels", "map flip --size 1620 -o a.png", "map flip --size 512 -o a.png")
    for options in ("", "--dt 0.005 --precision f32"):
        for t_max, size in ((100, 64), (10000, 8)):
            words = f"map lyapunov --size {size} {options} -o a.npy --t-max"
            yield ratio(
                f"t_max {t_max} against {t_max // 10}, {options or 'automatic'}",
                f"{words} {t_max}",
                f"{words} {t_max // 10}",
            )

    if shutil.which("mpirun"):
        os.environ.update(OMPI_ALLOW_RUN_AS_ROOT="1", OMPI_ALLOW_RUN_AS_ROOT_CONFIRM="1")
        seconds = []
        for ranks in (1, 2):
            shutil.rmtree("a.zarr", ignore_errors=True)
            words = "map flip --size 1400 --center 100,52 --span 60 --threads 1 --backend cpu -o a.zarr"
            seconds.append(run("mpirun", "-n", ranks, BUILD / "pendula", *words.split()).seconds)
        yield ["one rank against two", " against ".join(map(duration, seconds)), f"{seconds[0] / seconds[1]:.2f}×", ""]


def zoom_rows() -> Iterator[list[str]]:
    for span, center in DEEP.items():
        timed = best(f"map flip --t-max 150 --center {center} --span {span} --size 512 -o a.npy --json", rounds=1)
        summary = timed.summary
        yield [
            f"{span}°",
            f"prefix to {summary['prefix_seconds']:.0f} s, then {summary['precision']}",
            duration(timed.seconds),
            "",
        ]

    # Plain f64 at ever finer steps, on few pixels, until it is as good. Its time is then scaled by the steps taken.
    words = f"map flip --t-max 150 --center {DEEP['1e-9']} --span 1e-9"
    ours = pendula(f"{words} --size 512 -o a.npy").seconds
    precision = pendula(f"{words} --size 24 -o truth.npy --json").summary["precision"]
    truth = read_values("truth.npy", precision)
    for dt in (1e-3, 2.5e-4, 1e-4):
        plain = pendula(f"{words} --size 24 --precision f64 --dt {dt} -o a.npy --json").summary
        agreeing = sum(a == b or abs(a - b) < 0.01 * b for a, b in zip(read_values("a.npy", "f64"), truth, strict=True))
        seconds = plain["compute_seconds"] * (512 / 24) ** 2
        note = f"{100 * agreeing / len(truth):.0f} % of pixels agree; {seconds / ours:.0f}× the prefix's time"
        yield ["1e-9°", f"plain f64, dt {dt:g}", f"{duration(seconds)}, scaled from 24²", note]


def commands(dice: random.Random) -> None:
    print_table("Commands, whole process", ["Command", "Time", "Memory"], command_rows(dice))


def scaling(_: random.Random) -> None:
    print_table("Overhead and scaling", ["What", "Times", "Ratio", "Memory"], scaling_rows())


def zoom(_: random.Random) -> None:
    print_table("Deep zoom, 512², t_max 150 s", ["Span", "Method", "Time", ""], zoom_rows())

"""What tools/gpu-check does once it has its programs: the checks, the benchmark and the report."""

import filecmp
import math
import os
import platform
import random
import re
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache, partial

from . import textbook
from .harness import BUILD, duration, pendula, print_table, run

# With their sizes on a card that takes a billion steps a second or more.
MAPS = [
    (1024, "flip"),
    (6000, "flip --t-max 1 --center 1,1"),
    (512, "flip --model compound --damping 0.05 --omega1 2"),
    (512, "lyapunov --transient 2"),
    (256, "lyapunov --axes theta1,m2:log --damping 1"),
    (256, "divergence"),
    (256, "state --omega2 1"),
    (256, "energy-error --t-max 20"),
    (512, "flip --center 103.5390464,56.7074352 --span 1e-5"),
    (512, "flip --model spring --stiffness 8"),
    (128, "lyapunov --model spherical --phi1 20"),
    (256, "flip --model triple --t-max 8"),
    (256, "lyapunov --model lorenz --t-max 5 --transient 1"),
    (128, "state --model magnetic --t-max 10"),
]


class Report:
    def __init__(self) -> None:
        self.checks: list[tuple[str, str]] = []
        self.failures: list[str] = []

    def passes(self, name: str, action: Callable[[], object]) -> bool:
        """An action fails by raising SystemExit, as `run` does."""
        print(f"{name} …", file=sys.stderr, flush=True)
        try:
            action()
        except SystemExit as failure:
            self.failures.append("\n".join([f"{name}:", *str(failure).strip().splitlines()[-6:]]))
            return False
        return True

    def check(self, name: str, action: Callable[[], object]) -> bool:
        passed = self.passes(name, action)
        self.checks.append((name, "pass" if passed else "FAIL"))
        return passed

    def measure(self, name: str, rows: Iterable[Sequence[str]]) -> list[Sequence[str]]:
        """The rows up to any failure."""
        measured: list[Sequence[str]] = []
        self.passes(name, lambda: measured.extend(rows))
        return measured


def output_of(*command: object) -> str:
    try:
        return run(*command).output.strip()
    except (OSError, SystemExit):
        return "unknown"


def machine() -> str:
    drivers = output_of("nvidia-smi", "--query-gpu=driver_version", "--format=csv,noheader")
    return "\n".join(
        [
            f"build   {output_of(BUILD / 'pendula', '--version')}, {(BUILD / 'about').read_text().strip()}",
            f"system  {platform.platform()}",
            f"driver  {drivers.splitlines()[0]}",
            output_of(BUILD / "pendula", "devices"),
        ]
    )


@cache
def on_every_gpu() -> str:
    """Options under which a map fails unless each GPU starts."""
    numbers = re.findall(r"^cuda (\d+)", pendula("devices").output, re.MULTILINE)
    return f"--backend cuda --devices {','.join(numbers) or 'all'}"


def scale_for(precision: str) -> float:
    """By which to shrink the sides of maps, so that a slow card takes no longer than a fair one."""
    size = 16
    while True:
        summary = pendula(f"map flip --size {size} --precision {precision} {on_every_gpu()} -o rate.npy --json").summary
        rate = summary["steps"] / summary["compute_seconds"]
        if rate >= 1e9 or summary["compute_seconds"] > 0.2 or size == 4096:
            return min(1.0, math.sqrt(rate / 1e9))
        size *= 4


def same_bits(words: str) -> None:
    pendula(f"map {words} --backend cpu -o cpu.npy")
    pendula(f"map {words} {on_every_gpu()} -o cuda.npy")
    if not filecmp.cmp("cpu.npy", "cuda.npy", shallow=False):
        raise SystemExit("the GPU's values differ from the CPU's")


def check_maps(report: Report, precision: str, scale: float) -> None:
    maps = [f"{words} --size {max(8, round(size * scale))} --precision {precision}" for size, words in MAPS]
    passed = sum(report.passes(f"same bits: {words}", partial(same_bits, words)) for words in maps)
    verdict = "pass" if passed == len(maps) else f"FAIL in {len(maps) - passed}"
    report.checks.append((f"the CPU's bits in {len(maps)} maps, {precision}", verdict))


def check_with_sanitizer(report: Report) -> None:
    sanitizer = shutil.which("compute-sanitizer", path=os.environ["PATH"] + ":/usr/local/cuda/bin")
    if not sanitizer:
        report.checks.append(("compute-sanitizer", "skipped: not installed"))
        return
    # One that is too old for the GPU, or may not attach to it, fails on the textbook's kernel too.
    harmless = [str(BUILD / "textbook_cuda_f32"), *"flip 8 0.1 0.005 0 0 360 peer.raw".split()]
    if subprocess.run([sanitizer, "--error-exitcode", "1", *harmless], capture_output=True).returncode != 0:
        report.checks.append(("compute-sanitizer", "skipped: it does not work on this GPU"))
        return
    for tool in ("memcheck", "initcheck"):
        tests = [BUILD / "gpu_tests", "--gtest_brief=1", "--gtest_filter=-Reciprocal.*"]
        report.check(
            f"compute-sanitizer {tool}", partial(run, sanitizer, "--tool", tool, "--error-exitcode", 1, *tests)
        )


def choice_rows(scales: dict[str, float]) -> Iterator[list[str]]:
    """Shows whether auto chooses well."""
    for size, precision in [(256, "f32"), (2048, "f32"), (2048, "f64")]:
        words = f"map flip --size {round(size * scales[precision])} --precision {precision}"
        runs = [pendula(f"{words} --backend {backend} -o choice.npy --json") for backend in ("cpu", "cuda", "auto")]
        yield [f"`{words}`", *(duration(each.seconds) for each in runs), runs[-1].summary["backend"]]


def main() -> int:
    report = Report()
    scales: dict[str, float] = {}
    tables = []
    if report.check("self-test", lambda: scales.update({each: scale_for(each) for each in textbook.PRECISIONS})):
        report.check("engine tests, and every f32 reciprocal", partial(run, BUILD / "gpu_tests", "--gtest_brief=1"))
        for precision, scale in scales.items():
            check_maps(report, precision, scale)
        check_with_sanitizer(report)
        speeds = report.measure("benchmark, for about three minutes", textbook.gpu_rows(random.Random("gpu 1")))
        choices = report.measure("choice of engine", choice_rows(scales))
        tables = [
            (textbook.GPU_TITLE, textbook.HEADER, speeds),
            ("Whole commands", ["Command", "cpu", "cuda", "auto", "auto used"], choices),
        ]

    print(f"\n## Report of tools/gpu-check: {'FAILED' if report.failures else 'passed'}\n\n```\n{machine()}\n```")
    print_table("Checks", ["Check", "Result"], report.checks)
    for table in tables:
        print_table(*table)
    if report.failures:
        print("\n### Failures\n\n```", *report.failures[:5], "```", sep="\n")
    return 1 if report.failures else 0


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        sys.exit(main())

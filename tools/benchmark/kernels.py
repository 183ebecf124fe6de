"""Every CPU kernel against the core's own rate of multiply-adds."""

import random
import re
from collections.abc import Iterator

from .harness import BUILD, pendula, print_table, run

MODELS = {
    "point": "DoublePendulum",
    "single": "SinglePendulum",
    "spring": "SpringPendulums",
    "spherical": "SphericalPendulum",
}
MEASURES = {
    "flip": "Flip",
    "lyapunov": "Lyapunov",
    "divergence": "Divergence",
    "energy-error": "EnergyError",
    "state": "FinalState",
}
VECTOR_BYTES = {"avx512": 64, "avx2": 32, "neon": 16}
ARITHMETIC = r"\t(v(fn?m(add|sub)\d+|add|sub|mul|div|max)p[sd]|f(ml[as]|add|sub|mul|div|max)\tv)"


def arithmetic_a_step(target: str) -> dict[tuple[str, str, str], float]:
    """By measure, model and number type: from the disassembly of each undamped stepping loop, for one vector."""
    counts = {}
    for function in run("objdump", "-d", "-C", "--no-show-raw-insn", BUILD / "pendula").output.split("\n\n"):
        title = function.partition("\n")[0]
        pattern = (
            rf"{target}::CompiledPack<.*?Tag<[\w:]*::(\w+)>.*?Compiled<[\w:]*::(\w+),.*>, false, (\w+)>"
            r".*Pack<\w+, (\d)>"
            r".*::step\("
        )
        if found := re.search(pattern, title):
            counts[found[1], found[2], found[3]] = len(re.findall(ARITHMETIC, function)) / int(found[4])
    return counts


def rows(dice: random.Random) -> Iterator[list[str]]:
    target = pendula("devices").output.split()[1].strip(",")
    counts = arithmetic_a_step(target)
    peak = float(run(BUILD / "fma_rate").output)
    yield [f"one core, {target}", f"{peak / 1e9:.2f} G vector multiply-adds/s", "", "", ""]
    for model, model_type in MODELS.items():
        for measure, measure_type in MEASURES.items():
            if (measure_type, model_type, "float") not in counts:
                continue
            # Gentle swings never finish early, so this times the loop itself.
            words = f"map {measure} --model {model} --center {dice.randint(5, 20)},0.5 --span 1 --size 48 --dt 0.005"
            cells = []
            for precision, real, size in (("f32", "float", 4), ("f64", "double", 8)):
                options = (
                    f"--shortcuts none --threads 1 --backend cpu --t-max 50 --precision {precision} -o a.npy --json"
                )
                summaries = [pendula(f"{words} {options}").summary for _ in range(3)]
                rate = max(each["steps"] / each["compute_seconds"] for each in summaries)
                share = rate / (VECTOR_BYTES[target] / size) * counts[measure_type, model_type, real] / peak
                cells.append(f"{rate / 1e6:.0f} M, {100 * share:.0f} %")
            yield [model, measure, f"{counts[measure_type, model_type, 'float']:.0f}", *cells]


def measure(dice: random.Random) -> None:
    header = ["Model", "Measure", "Arithmetic instructions a step", "f32 steps/s, share of peak", "f64"]
    print_table("Kernels on one core", header, rows(dice))

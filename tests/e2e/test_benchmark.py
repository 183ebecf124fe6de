"""The parts of tools/bench that could fail in silence. Nothing here is timed."""

import itertools

import pytest
from benchmark import kernels
from benchmark.harness import Run, largest_race
from conftest import run


@pytest.mark.parametrize("start", [0.2, 2])
@pytest.mark.parametrize("pixels_a_second", [1e2, 1e4, 1e6, 1e9])
def test_the_benchmark_keeps_to_its_time_on_any_card(start, pixels_a_second):
    spent = []

    def race_at(size):
        computing = max(size**2, min(pixels_a_second / 100, 1e5)) / pixels_a_second  # a small map does not fill it
        spent.append(2 * start + computing)
        return [Run(spent[-1], "")], computing

    size, _ = largest_race(race_at, 16, 4096, budget=16)
    assert sum(spent) <= 16
    assert size == 4096 or size**2 / pixels_a_second > 1


def test_the_benchmark_finds_the_loop_of_every_kernel():
    target = run("devices").stdout.split()[1].strip(",")
    if target == "scalar":
        pytest.skip("this processor has no vector unit that the kernels use")
    counts = kernels.arithmetic_a_step(target)
    wanted = set(itertools.product(kernels.MEASURES.values(), kernels.MODELS.values(), ["float", "double"]))
    assert wanted - set(counts) == {("Flip", "SphericalPendulum", real) for real in ("float", "double")}
    assert min(counts.values()) > 20

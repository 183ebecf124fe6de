"""One pendulum, described in other units of length, mass and time, gives the same dimensionless results."""

import csv
import random
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pytest
from conftest import run, summary, table
from PIL import Image


@dataclass
class Units:
    length: float = 1
    mass: float = 1
    time: float = 1

    @property
    def energy(self):
        return self.mass * self.length**2 / self.time**2


@dataclass
class Pendulum:
    model: str
    values: dict

    def options(self, units, t_max=None, *, start=True):
        length, mass, time = units.length, units.mass, units.time
        unit_of = dict(m1=mass, m2=mass, l1=length, l2=length, g=length / time**2, omega2=1 / time, com1=length)
        unit_of |= dict(inertia2=mass * length**2, stiffness=mass / time**2)
        words = [
            f"--{name}={value * unit_of[name]!r}" for name, value in self.values.items() if start or name != "omega2"
        ]
        return [f"--model={self.model}", *words, *([f"--t-max={t_max * time!r}"] if t_max else [])]


@pytest.fixture(params=["point", "compound", "spring"])
def case(request):
    """A seeded pendulum, and seeded units for it."""
    dice = random.Random(request.param)
    values = {name: round(dice.uniform(0.6, 1.5), 2) for name in ("m1", "m2", "l1", "l2", "omega2")} | {"g": 9.81}
    values |= {"point": {}, "compound": {"com1": 0.4, "inertia2": 0.1}, "spring": {"stiffness": 8}}[request.param]
    return Pendulum(request.param, values), Units(
        *(10 ** (dice.choice([-1, 1]) * dice.uniform(1, 3)) for _ in range(3))
    )


def in_both(case, compute):
    return compute(Units()), compute(case[1])


# Automatic steps come from a ladder in seconds, so they differ between units, and only 1 % is promised of them.
@pytest.mark.parametrize(
    "measure, dt, tolerance",
    [
        ("flip", None, 1e-3),
        ("flip --center 130,20 --span 1e-3", None, 1e-3),
        ("divergence --perturb 1", 0.005, 1e-3),
        ("divergence --perturb 1", None, 1e-2),
    ],
)
def test_times_of_a_map(case, measure, dt, tolerance):
    def times(units):
        step = dt * units.time if dt else "auto"
        run("map " + measure, "--size", 16, "--dt", step, *case[0].options(units, 3), "-o", "a.npy")
        return np.load("a.npy") / units.time

    assert np.isclose(*in_both(case, times), rtol=tolerance).mean() > 0.98


def test_the_colours_of_decades(case):
    def picture(units):
        run("map --size 16 --t-max 10tau --palette decades -o a.png", *case[0].options(units))
        return np.asarray(Image.open("a.png")).astype(int)

    assert (np.abs(np.subtract(*in_both(case, picture))) <= 2).mean() > 0.98


def test_energy_error_at_one_step(case):
    def errors(units):
        run("map energy-error --size 8 --precision f64 -o a.npy --dt", 0.004 * units.time, *case[0].options(units, 2))
        return np.load("a.npy")

    np.testing.assert_allclose(*in_both(case, errors), rtol=1e-2, atol=1e-12)


def test_a_lyapunov_map_and_its_check(case):
    """Its norm is over rad and rad/s by definition, so a unit of time changes the growth by that factor at most."""

    def growth_and_agreement(units):
        words = ["--dt", 0.03 * units.time, "--precision=f64", *case[0].options(units, 3)]
        agreeing = summary("map lyapunov --size 16 --check -o a.npy", *words)["check_agreeing"]
        return np.load("a.npy") * 3 * units.time, agreeing

    (growth, agreeing), (other_growth, other_agreeing) = in_both(case, growth_and_agreement)
    assert np.nanmax(np.abs(growth - other_growth)) <= abs(np.log(case[1].time)) + 1e-6
    assert agreeing == pytest.approx(other_agreeing, abs=0.15)
    np.testing.assert_allclose(growth_and_agreement(Units(case[1].length, case[1].mass))[0], growth, atol=1e-5)


def test_a_trace(case):
    def motion(units):
        run("trace --theta1 100 -o t.csv --every", 0.5 * units.time, *case[0].options(units, 2))
        rows = table("t.csv")
        return [rows["theta2_rad"], rows["x2_m"] / units.length, rows["energy_above_rest_j"] / units.energy]

    np.testing.assert_allclose(*in_both(case, motion), atol=1e-5)


def test_an_animation(case):
    def last_frame(units):
        run("animate --theta1 100 --size 96 --fps 1 --trail 0 -o f.png --speed", units.time, *case[0].options(units, 2))
        return np.asarray(Image.open("f-00002.png")).max(axis=2)[24:-24] > 128  # the arms, between the labels

    arms, other_arms = in_both(case, last_frame)
    assert (arms != other_arms).sum() < arms.sum() / 10


def test_a_spectrum(case):
    def exponents(units):
        return np.multiply(summary("spectrum --theta1 100", *case[0].options(units, 4))["exponents"], units.time)

    np.testing.assert_allclose(*in_both(case, exponents), atol=1e-4)


def test_a_section(case):
    def points(units):
        run("section --orbits 4 -o s.csv --energy", 4 * units.energy, *case[0].options(units, 6, start=False))
        rows = table("s.csv")
        return [rows["theta2_rad"], rows["t_s"] / units.time, rows["p2_kg_m2_s"] / units.energy / units.time]

    np.testing.assert_allclose(*in_both(case, points), atol=1e-4)


@pytest.mark.parametrize("t_max", [200, None])
def test_a_fraction(case, t_max):
    energy = {"point": 22, "compound": 12, "spring": 10}[case[0].model]

    def shares(units):
        words = ["--starts", 200 if t_max else 24, *case[0].options(units, t_max, start=False)]
        run("fraction -o f.csv --energy", energy * units.energy, *words)
        return [table("f.csv")[name][0] for name in ("chaotic", "low_95", "high_95", "undecided")]

    ours, theirs = in_both(case, shares)
    assert ours == theirs and 0.1 < ours[0] < 0.9


def test_a_comparison_at_one_step(case):
    def drifts(units):
        run("compare --theta1 100 -o c.csv --dt", 0.01 * units.time, *case[0].options(units, 1))
        rows = csv.DictReader(Path("c.csv").read_text().splitlines())
        return [float(row["energy_drift_j"]) / units.energy for row in rows if row["method"] != "dopri5"]

    np.testing.assert_allclose(*in_both(case, drifts), rtol=1e-3, atol=1e-10)

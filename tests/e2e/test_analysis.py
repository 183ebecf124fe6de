"""pendula section, fraction and compare, and other integrators in a trace."""

import csv
from pathlib import Path

import numpy as np
import pytest
from conftest import run
from PIL import Image


def table(path):
    return np.genfromtxt(path, delimiter=",", names=True)


def test_a_sections_orbit_is_that_of_a_trace():
    run("section --energy 5 --orbits 3 --t-max 10 --width 600 -o s.csv -o s.png")
    first, second = (points := table("s.csv"))[points["orbit"] == 2][:2]
    start = [
        "--theta2",
        f"{first['theta2_rad']}rad",
        "--omega1",
        first["omega1_rad_s"],
        "--omega2",
        first["omega2_rad_s"],
    ]
    run("trace -o t.csv --t-max", second["t_s"] - first["t_s"], *start)
    end = table("t.csv")[-1]
    assert [end["theta1_rad"], end["theta2_rad"]] == pytest.approx([0, second["theta2_rad"]], abs=1e-6)
    assert end["energy_j"] == pytest.approx(5 - 3 * 9.81, abs=1e-5)
    assert Image.open("s.png").width == 600


def test_fractions_are_seeded_and_swept():
    words = "fraction --energy 1:17:2 --sweep m2=1:2:2 --starts 64 --t-max 100"
    run(words, "-o", "f.csv", "-o", "f.png")
    rows = table("f.csv")
    assert list(rows["m2"]) == [1, 1, 2, 2] and list(rows["energy_j"]) == [1, 17, 1, 17]
    assert rows["chaotic"][0] == 0 and rows["low_95"][1] < rows["chaotic"][1] < rows["high_95"][1]
    assert run(words).stdout == Path("f.csv").read_text() != run(words, "--seed", 2).stdout


def test_a_comparison_covers_every_method():
    shown = run("compare --t-max 2 -o c.csv -o c.png").stdout
    rows = list(csv.DictReader(Path("c.csv").open()))
    best = {row["method"]: float(row["largest_error"]) for row in rows if row["status"] == "ok"}
    assert list(best) == "euler midpoint heun rk4 dopri5 rkf78 gauss engine".split()
    assert best["rkf78"] < 1e-11 and best["rk4"] < best["heun"] < best["euler"]
    assert len(shown.splitlines()) == len(rows) + 1


def test_only_the_symplectic_method_holds_the_energy_for_ten_thousand_seconds():
    def drifts(method):
        run("trace --theta1 40 --theta2 20 --t-max 10000 --dt 0.04 --every 1 -o t.csv --method", method)
        drift = np.abs((energy := table("t.csv")["energy_j"]) - energy[0])
        return drift[:500].max(), drift[-500:].max()

    early, late = drifts("gauss")
    assert late < 1.2 * early < 1e-3
    early, late = drifts("rk4")
    assert late > 5 * early


@pytest.mark.parametrize(
    "words, message",
    [
        ("section -o s.png", "--energy is needed"),
        ("section --energy -1 -o s.png", "--energy must be positive"),
        ("section --energy 3 --preset damped -o s.png", "needs --damping 0"),
        ("fraction --energy 1:2", "FIRST:LAST:COUNT"),
        ("fraction --energy 1 --model single", "two arms in a plane"),
        ("trace --method rk5", "did you mean rk4?"),
        ("trace --tolerance 1e-3", "belongs to --method dopri5"),
    ],
)
def test_bad_input_is_named(words, message):
    assert message in run(words, status=2).stderr

"""pendula section, fraction and compare, and other integrators in a trace."""

import csv
from pathlib import Path

import numpy as np
import pytest
from conftest import recipe_in, refusal, run, same_picture, table
from PIL import Image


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


@pytest.mark.parametrize("energy, limit", [(10, 0.13), (15, 0.565)])
def test_sticky_orbits_are_run_on_and_a_short_run_admits_what_is_open(energy, limit):
    run(f"fraction --energy {energy} --starts 400 -o f.csv")
    row = table("f.csv")[0]
    assert row["chaotic"] == pytest.approx(limit, abs=0.05) and row["low_95"] < limit < row["high_95"]
    assert row["high_95"] - row["low_95"] < 0.16
    for t_max in ("125tau", "250tau", "500tau", "1000tau"):
        run(f"fraction --energy {energy} --starts 2000 --t-max {t_max} -o f.csv")
        assert table("f.csv")["low_95"][0] < limit < table("f.csv")["high_95"][0]


def test_long_runs_do_not_turn_regular_orbits_chaotic():
    run("fraction --energy 1000 --starts 48 --t-max 2000tau -o f.csv")  # a drift of 1e-3 would give 0.4
    assert table("f.csv")["chaotic"][0] < 0.2


def test_a_run_too_short_to_tell_says_nothing():
    run("fraction --energy 30 --t-max 1 -o f.csv")
    assert [table("f.csv")[name][0] for name in ("low_95", "high_95", "undecided")] == [0, 1, 1]


@pytest.mark.parametrize(
    "words", ["fraction --energy 12 --starts 16 --t-max 60 --dt 0.005", "section --energy 12 --orbits 2 --t-max 5"]
)
def test_start_values_play_no_part_on_an_energy_surface(words):
    Path("spun.toml").write_text("omega2 = 300")
    run(words, "-o", "plain.csv")
    run(words, "--from", "spun.toml", "-o", "spun.csv")
    assert Path("plain.csv").read_text() == Path("spun.csv").read_text()


def test_energies_say_which_zero_they_count_from():
    run("trace --theta1 90 --theta2 90 --t-max 0.1 -o t.csv")
    assert (table("t.csv")["energy_j"][0], table("t.csv")["energy_above_rest_j"][0]) == pytest.approx((0, 3 * 9.81))
    run("fraction --energy 1,2,4:5:2 --starts 1 --t-max 1 -o f.csv")
    assert list(table("f.csv")["energy_above_rest_j"]) == list(table("f.csv")["energy_j"]) == [1, 2, 4, 5]


@pytest.mark.parametrize(
    "words",
    [
        "section --energy 7 --orbits 5 --t-max 20 --m2 2",
        "fraction --energy 1,30 --sweep l2=1:2:2 --starts 8 --seed 3 --t-max 20",
        "compare --theta1 pi/3 --omega2 1 --t-max 0.5",
        "trace --theta1 100 --t-max 3 --method dopri5 --tolerance 1e-3",
        "trace --size 16 --span 90 --center 130,0 --t-max 30 --pixel 3,4",
        "trace --from map.png --pixel 3,4 --t-max 2",
    ],
)
def test_every_figure_reopens(words):
    command = words.split()[0]
    run("map --size 16 --t-max 30 -o map.png")
    run(words, "--width", 700, "-o", "a.png")
    run(command, "--from", "a.png", "-o", "b.png")
    assert same_picture("a.png", "b.png") and recipe_in("b.png")["command"] == command
    run(command, "--from", "a.png", "--width", 600, "-o", "a.png")
    assert Image.open("a.png").width == 600
    run("map --from a.png --size 4 -o c.png")
    assert "command" not in recipe_in("c.png")


def test_a_recipe_cannot_give_a_command_any_other_option():
    Path("r.toml").write_text('command = "section"\noptions.energy = 3\noptions.output = "elsewhere.png"')
    assert "does not store" in refusal("section --from r.toml -o s.png")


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

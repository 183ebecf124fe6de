"""Typed systems, through every command."""

import re
import resource
from pathlib import Path

import numpy as np
import pytest
import zarr
from conftest import ROOT, recipe_in, refusal, run, same_picture, summary, table
from PIL import Image

SHIPPED = sorted(path.stem for path in (ROOT / "host/system/shipped").glob("*.toml"))
SPRING = """variables = ["x", "v"]
lagrangian = "v²/2 − ω²·x²/2 + size*x"

[parameters]
ω = 2
size = 0

[start]
x = 1
"""


@pytest.fixture
def spring():
    Path("spring.toml").write_text(SPRING)


def test_every_shipped_system_is_listed():
    assert len(SHIPPED) == 15
    assert set(SHIPPED) <= set(re.findall(r"^  (\S+)", run("models").stdout, re.M))


@pytest.mark.parametrize("name", SHIPPED)
def test_a_shipped_system_is_a_file_to_start_from(name):
    text = run("models", name).stdout
    assert text.startswith("# ") and "[draw]" in text
    Path("copy.toml").write_text(text)
    assert "operations" in run("models copy.toml").stdout

    report = summary("map --size 24 -o a.png --model", name)
    assert report["failed_pixels"] == 0 and report["pilot_right"] >= 0.98
    assert len(Image.open("a.png").getcolors(24 * 24)) > 30
    run("map --size 24 --model copy.toml -o b.png")
    assert same_picture("a.png", "b.png")
    run("animate --model copy.toml --size 200 --t-max 0.5 --fps 4 -o frame.png")
    assert not same_picture("frame-00001.png", "frame-00002.png") or name == "triple"  # which hangs at rest


def test_a_picture_needs_no_other_file(spring):
    run("map state --model spring.toml --axes x,ω --set size=0.5 --size 12 --t-max 3 -o a.png -o a.npy")
    Path("spring.toml").unlink()
    assert recipe_in("a.png")["system"] == SPRING.replace("−", "-")
    run("map --from a.png -o b.npy")
    assert np.array_equal(np.load("a.npy"), np.load("b.npy"))
    run("map --from a.png --v 1 -o c.npy")
    assert not np.array_equal(np.load("a.npy"), np.load("c.npy"))
    run("trace --from a.png --pixel 3,4 -o pixel.csv")
    assert table("pixel.csv")["x"][-1] == np.load("a.npy")[4, 3, 0]


def test_names_are_set_by_set_or_as_options(spring):
    run("trace --model spring.toml --ω 3 --set size=4.5 --x=2 --t-max 1 --every 1 -o a.csv -o a.png")
    got = table("a.csv")
    assert got.dtype.names == ("t", "x", "v", "energy")
    assert got["x"][-1] == pytest.approx(0.5 + 1.5 * np.cos(3), abs=1e-9)
    assert summary("trace --set theta1=100 --set m2=2")["value"] == summary("trace --theta1 100 --m2 2")["value"]
    assert "did you mean size?" in refusal("trace --model spring.toml --set sise=1")
    assert "it has x, v, ω, size" in refusal("trace --model spring.toml --m2 2")
    assert "NAME=VALUE" in refusal("trace --model spring.toml --set x")


@pytest.mark.parametrize("variant", [lambda text: "\ufeff" + text, lambda text: text.replace("\n", "\r\n")])
def test_a_file_as_editors_save_it(spring, variant):
    Path("saved.toml").write_bytes(variant(SPRING).encode())
    assert run("trace --model saved.toml").stdout == run("trace --model spring.toml").stdout


def test_what_cannot_be_done_is_refused(spring):
    assert "it lists no angles" in refusal("map flip --model spring.toml")
    assert "[events]" in refusal("map event")
    assert "no [invariants]" in refusal("map energy-error --model lorenz")
    assert "did you mean lorenz?" in refusal("map --model lorentz")
    assert "No such file" in refusal("map --model absent.toml")
    for command in ["section --energy 1", "fraction --energy 1", "compare", "trace --method rk4"]:
        assert "needs a built-in --model" in refusal(command + " --model triple -o a.csv")
    refusal("map --model spring.toml -o spring.toml")
    assert Path("spring.toml").read_text() == SPRING


def test_a_formula_that_explodes_is_refused_in_little_memory():
    lets = "".join(f'd{i} = "dot(d{i - 1})"\n' for i in range(1, 400))
    Path("a.toml").write_text(f'variables = ["x"]\nequations.x = "exp(sin(x*t))"\n[let]\nd0 = "tan(x)"\n{lets}')

    def cap():
        resource.setrlimit(resource.RLIMIT_DATA, (400 << 20, 400 << 20))

    assert "million operations" in run("models a.toml", status=2, preexec_fn=cap).stderr


def test_run_takes_any_column():
    Path("starts.csv").write_text("theta,drive,friction\n30,0,0\n390,0,0\n30,1.66,0.2\n")
    run("run state --model driven --starts starts.csv --t-max 5 -o ends.csv")
    ends = table("ends.csv")
    assert ends["final_theta_rad"][0] == ends["final_theta_rad"][1]
    for row, options in [(0, "--drive 0 --friction 0"), (2, "")]:
        run(f"trace --model driven --theta 30 --t-max 5 -o one.csv {options}")
        assert ends["final_omega"][row] == pytest.approx(table("one.csv")["omega"][-1], abs=1e-5)


def test_an_invariant_is_found_by_its_name_where_a_column_ends_the_energy():
    Path("a.toml").write_text(
        'variables = ["x", "y", "u", "v"]\nlagrangian = "(u^2 + v^2 - x^2 - y^2)/2"\ndissipation = "k*u^2"\n'
        'parameters.k = 0\ninvariants = { first_mode = "u^2 + x^2", second_mode = "v^2 + y^2" }\n'
    )
    Path("starts.csv").write_text("x,y,k\n1,1,0.1\n")
    run("run energy-error --model a.toml --starts starts.csv --invariant second_mode -o out.csv")
    assert table("out.csv")["energy_error"][0] < 1e-6


def test_lorenz_has_its_known_spectrum():
    assert summary("spectrum --model lorenz --t-max 2000")["exponents"] == pytest.approx([0.906, 0, -14.572], abs=0.02)


def test_a_store_keeps_every_status_and_refuses_another_system():
    command = "map state --model henon-heiles --size 20 --span 4,3 --t-max 10"
    assert summary(command + " -o a.zarr -o a.png")["escaping_pixels"] > 50
    run(command + " -o a.npz")
    assert np.array_equal(zarr.open("a.zarr/status", mode="r"), np.load("a.npz")["status"])
    run("paint a.zarr -o b.png")
    assert same_picture("a.png", "b.png")

    run("map --model lorenz --size 8 -o b.zarr")
    assert "another map, with rho" in refusal("map --model lorenz --size 8 --rho 29 -o b.zarr")
    Path("lorenz.toml").write_text(run("models lorenz").stdout.replace("x*y -", "x*x -"))
    assert "another map, with model" in refusal("map --model lorenz.toml --size 8 -o b.zarr")


def test_a_movie_sweeps_a_parameter_from_zero():
    run("map --model driven --size 16 --t-max 5 --drive 0 --range 0,1 -o a.png")
    run("map --from a.png --drive 1 -o b.png")
    run("movie --from a.png --to b.png --size 16 --seconds 1 --fps 3 --samples 1 -o f.png")
    assert same_picture("f-00001.png", "a.png") and same_picture("f-00003.png", "b.png")


def test_a_pixel_that_escapes_is_traced_to_its_event():
    run("map --model henon-heiles --size 8 -o a.png -o a.npy")
    report = summary("trace --from a.png --pixel 1,1 -o a.csv")
    assert np.float32(report["value"]) == np.load("a.npy")[1, 1]
    assert np.hypot(table("a.csv")["x"], table("a.csv")["y"])[-1] > 3
    assert "escapes to infinity" in run("trace --model henon-heiles --px 2 -o b.csv", status=1).stderr


@pytest.mark.parametrize("method", ["engine", "gauss"])
def test_friction_takes_the_power_that_it_should(method):
    run(
        "trace --model compound --friction1 0.2 --friction2 0.05 --theta1 100 --t-max 2 --every 0.001",
        f"--method={method}",
        "--output=a.csv",
    )
    got = table("a.csv")
    power = 0.2 * got["omega1_rad_s"] ** 2 + 0.05 * (got["omega2_rad_s"] - got["omega1_rad_s"]) ** 2
    lost = (power.sum() - (power[0] + power[-1]) / 2) * 0.001
    assert got["energy_j"][0] - got["energy_j"][-1] == pytest.approx(lost, rel=1e-5)
    assert "--friction2 0" in refusal("map energy-error --friction2 0.1")

"""A map is identified by the values of its settings, and is stored with its whole plan."""

import json
import re
import shutil
import zlib
from pathlib import Path

import numpy as np
import pytest
import zarr
from conftest import ROOT, recipe_in, refusal, run, summary
from PIL import Image

DEEP = "--center 103.5390464,56.7074352 --span 1e-5 --t-max 60"
ABYSS = "--center 103.53904915258972561087,56.70743845944226968454 --span 1e-18 --t-max 150"


def edit(path, pattern, replacement):
    text, count = re.subn(pattern, replacement, Path(path).read_text(), count=1)
    assert count == 1
    Path(path).write_text(text)


@pytest.mark.parametrize(
    "first, second",
    [
        ("--t-max 4 --size 8", "--t-max 4.0 --size 8x8"),
        ("--size 8 --t-max 4", "--size 8 --t-max 4s --center 0,0 --span 360,2pi --m1 1e0 --shortcuts none"),
        ("--size 8 --t-max 4 --center 90,0", "--size 8 --t-max 4 --center pi/2,360 --precision f32"),
        ("state --size 8", "state --size 8 --dt 0.02 --precision f32"),
        ("--size 8 --t-max 4 --center 0,180", "--size 8 --t-max 4 --center 0,-180"),
        ("--size 8 --g 1 --t-max 4", "--size 8 --g 1 --t-max 4tau"),
    ],
)
def test_a_store_resumes_under_any_spelling(first, second):
    run("map -o a.zarr", *first.split())
    assert summary("map -o a.zarr", *second.split())["steps"] == 0
    assert "another map" in refusal("map -o a.zarr --omega1 1e-30", *first.split())


def test_a_store_of_stretched_steps_does_not_resume_under_their_shortest():
    begun = summary("map --size 8 -o a.zarr")
    assert (begun["dt"], begun["longest_dt"]) == (0.0141, 0.0282)
    assert "dt 0.0141 to 0.0282 s" in refusal("map --size 8 --dt 0.0141 --precision f32 -o a.zarr")


@pytest.mark.parametrize(
    "words", ["--dpi 300", "--palette magma", "--range 1,2", "--figure", "--samples 2", "--size 8x8", "--t-max 4.0"]
)
def test_what_leaves_the_map_alone_keeps_its_stored_numerics(words):
    run("map --size 8 --t-max 4 -o a.toml")
    edit("a.toml", r"resolved.dt = .*", "resolved.dt = 0.004")
    assert summary("map --from a.toml -o a.png", *words.split())["dt"] == 0.004
    edit("a.toml", 'dpi = "auto"', "dpi = 72")
    assert summary("map --from a.toml -o a.png")["dt"] == 0.004
    assert summary("map --from a.toml --m2 1.01 -o a.png")["dt"] > 0.01


def test_the_same_command_resumes_with_the_stores_own_plan():
    run("map --size 200 --t-max 2 -o a.toml")
    edit("a.toml", r"resolved.dt = .*", "resolved.dt = 0.004")  # as another version might have chosen
    run("map --from a.toml -o a.zarr -o a.npy")
    Path("a.zarr/0.1").unlink()
    assert summary("map --size 200 --t-max 2 -o a.zarr")["dt"] == 0.004
    assert np.array_equal(zarr.open("a.zarr", mode="r")[:], np.load("a.npy"))


@pytest.mark.parametrize(
    "words",
    [
        "flip --axes theta1,l1 --theta2 150 --t-max 6tau",
        "flip --axes g:log,theta1 --theta2 150 --t-max 30tau --palette decades",
        "lyapunov --axes omega1,l1 --theta1 100 --damping 2 --t-max 9tau --transient 2tau --dt 0.02tau",
        "flip --center 100,52 --span 20",
        "flip " + DEEP,
        "flip " + ABYSS,
    ],
)
def test_a_crop_never_changes_a_value(words):
    run("map " + words, "--size", 16, "-o", "a.zarr", "-o", "a.png", "-o", "a.npy")
    run("paint a.zarr --crop 3,12,11,4 -o crop.png")
    assert np.array_equal(Image.open("crop.png"), np.asarray(Image.open("a.png"))[12:, 3:14])

    run("map --from crop.png -o crop.zarr")
    run("paint crop.zarr --crop 2,1,5,1 -o row.png")
    run("map --from row.png -o row.npy")
    assert np.array_equal(zarr.open("crop.zarr", mode="r")[:], np.load("a.npy")[12:, 3:14])
    assert np.array_equal(np.load("row.npy"), np.load("a.npy")[13:14, 5:10])


def test_crops_and_movies_may_touch_a_parameters_zero():
    run("map --axes damping,theta1 --theta2 170 --size 30 --t-max 1 -o a.zarr")
    for width in range(1, 31):
        run(f"paint a.zarr --crop 0,0,{width},3 -o a.png")
    run("map --axes g,theta1 --theta2 170 --center 0.05,100 --span 0.1,10 --size 8 --t-max 1 -o a.toml")
    run("movie --to a.toml --size 16x9 --samples 1 --seconds 1 --fps 12 -o f.png")


@pytest.mark.parametrize("key, value", [("range", '"-1,5"'), ("range", '"2,2"'), ("dt", "0.001"), ("pause_every", "0")])
def test_a_plan_that_was_edited_into_nonsense_is_refused(key, value):
    run("map --size 4 --damping 1e-9 -o a.toml -o a.png", *DEEP.split())
    edit("a.toml", rf"resolved.{key} = .*", f"resolved.{key} = {value}")
    assert "removing" in refusal("map --from a.toml --figure -o a.png")


def test_a_pan_along_a_length_keeps_tau():
    words = "map --axes theta1,l1 --theta2 150 --t-max 6tau --size 8 --span 360,1 --dry-run --center"
    assert summary(words, "0,1")["t_max"] == summary(words, "0,3")["t_max"]


def test_a_deep_zoom_obeys_its_stored_prefix():
    run("map --size 8 -o a.toml -o a.npy", *DEEP.split())
    edit("a.toml", r"(surfaces = \[\s*\[\s*-?\d\.)\d", r"\g<1>")  # as another planner might have found it
    run("map --from a.toml -o b.npy -o b.zarr")
    assert not np.array_equal(np.load("a.npy"), np.load("b.npy"))
    assert summary("map --from a.toml --check -o b.npy")["check_agreeing"] < 0.2  # which a check then sees

    Path("b.zarr/0.0").unlink()
    run("map --size 8 -o b.zarr", *DEEP.split())
    assert np.array_equal(zarr.open("b.zarr", mode="r")[:], np.load("b.npy"))

    edit("a.toml", "numbers = 6", "numbers = 5")
    assert "does not fit its map" in refusal("map --from a.toml -o b.npy")


def test_a_half_finished_store_that_lacks_its_prefix_never_mixes_two():
    shutil.copytree(ROOT / "tests/stored/0.1.0/deep-half.zarr", "a.zarr")
    Path("a.zarr/0.0").write_bytes(zlib.compress(np.full((128, 128), 50, "<f4").tobytes()))  # under another prefix
    assert "begun again" in run("map --from a.zarr -o a.zarr").stderr
    assert "resolved.prefix.surfaces" in json.loads(Path("a.zarr/.zattrs").read_text())["recipe"]
    run("map --from a.zarr -o a.npy")
    assert np.array_equal(zarr.open("a.zarr", mode="r")[:], np.load("a.npy"))


def test_a_store_that_lacks_its_prefix_keeps_the_chunks_that_todays_plan_gives():
    shutil.copytree(ROOT / "tests/stored/0.1.0/deep-half.zarr", "a.zarr")
    all_steps = summary("map --from a.zarr -o today.zarr")["steps"]
    for name in ("0.0", "0.2", "cannot_flip/0.0", "cannot_flip/0.2"):
        shutil.copy(f"today.zarr/{name}", f"a.zarr/{name}")
    assert 0 < summary("map --from a.zarr -o a.zarr")["steps"] < 0.7 * all_steps


def test_format_1_keeps_its_tangent_and_its_tau():
    run("map --from", ROOT / "tests/stored/0.1.0/spherical-lyapunov.png", "-o", "a.png")
    assert (recipe_in("a.png")["format"], recipe_in("a.png")["tangent"]) == (2, "theta1")
    plan = summary("map --dry-run --from", ROOT / "tests/stored/0.1.0/tau-across-lengths.png")
    assert plan["t_max"] == pytest.approx(20 * (2.2 / 9.81) ** 0.5)
    run("map --size 24 -o poster.png --from", ROOT / "tests/stored/0.1.0/tau-across-lengths.png")
    assert recipe_in("poster.png")["resolved"]["tau"] == pytest.approx((2.2 / 9.81) ** 0.5)

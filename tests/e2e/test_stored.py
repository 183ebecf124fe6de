"""Files as earlier releases wrote them must keep opening whole. Never regenerate them; add new ones.

Beside each file in a folder of tests/stored lies a .npy with the values that its release computed.
"""

import shutil
from pathlib import Path

import numpy as np
import pytest
import zarr
from conftest import ROOT, run, summary
from PIL import Image

STORED = ROOT / "tests/stored"
MAPS = sorted(path for path in STORED.glob("*/*") if path.with_suffix(".npy").exists() and path.suffix != ".npy")


def name_of(path):
    return str(path.relative_to(STORED))


def assert_same_map(got, path):
    expected = np.load(path.with_suffix(".npy"))
    if name_of(path).startswith("0.1.0/deep"):  # its prefix was not recorded, so it may become more accurate
        assert np.isclose(got, expected, rtol=0.01).mean() > 0.9
    else:
        assert got.dtype == expected.dtype and got.tobytes() == expected.tobytes()


@pytest.mark.parametrize("path", MAPS, ids=name_of)
def test_a_stored_map_gives_its_values_and_its_picture(path):
    run("map --from", path, "-o", "a.npy", "-o", "a.png")
    assert_same_map(np.load("a.npy"), path)
    if path.suffix == ".png" and not name_of(path).startswith("0.1.0/deep"):
        assert np.array_equal(Image.open("a.png"), Image.open(path))

    run("map --from a.png -o b.npy -o b.png")  # and so does the file that today's release makes of it
    assert Path("a.npy").read_bytes() == Path("b.npy").read_bytes()
    assert Path("a.png").read_bytes() == Path("b.png").read_bytes()


@pytest.mark.parametrize(
    "name, words",
    [
        ("finished", "map flip --size 260x6 --span 360,360 --t-max 6"),
        ("half", "map lyapunov --size 260x4 --center 100,52 --span 90,20 --t-max 3"),
        ("deep-half", "map flip --center 103.5390464,56.7074352 --span 1e-5,1e-5 --size 260x2 --t-max 60"),
    ],
)
def test_a_stored_store_resumes(name, words):
    stored = STORED / f"0.1.0/{name}.zarr"
    all_steps = summary("map --from", stored, "-o", "fresh.zarr")["steps"]
    for command in (words, "map --from a.zarr"):
        shutil.copytree(stored, "a.zarr")
        steps = summary(command, "-o", "a.zarr")["steps"]
        assert {"finished": steps == 0, "half": 0 < steps < all_steps, "deep-half": 0 < steps <= all_steps}[name]
        assert_same_map(zarr.open("a.zarr", mode="r")[:], stored)
        run("paint a.zarr -o a.png")
        shutil.rmtree("a.zarr")


@pytest.mark.parametrize(
    "command, name",
    [
        ("map --from", "format-1.png"),
        ("map --from", "format-1.toml"),
        ("map --from", "format-1.zarr"),
        ("paint", "format-1.zarr"),
    ],
)
def test_format_1_gives_its_picture(command, name):
    run(command, STORED / name, "-o", "a.png")
    assert np.array_equal(Image.open("a.png"), Image.open(STORED / "format-1.png"))

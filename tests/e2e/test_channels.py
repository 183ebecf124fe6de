"""Maps with several channels, and the .npz file, in which a map describes itself."""

import shutil
import subprocess
import tomllib
from pathlib import Path

import numpy as np
import pytest
import zarr
from conftest import PENDULA, recipe_in, refusal, run, same_picture, summary


def test_an_npz_describes_its_map():
    said = summary("map flip --size 24x12 --t-max 3 -o a.npz -o a.npy -o a.png")
    stored = np.load("a.npz")
    assert np.array_equal(stored["values"], np.load("a.npy"))
    assert np.array_equal(stored["x"], np.arange(-172.5, 180, 15))
    assert np.array_equal(stored["y"], np.arange(82.5, -90, -15))
    assert list(stored["axes"]) == said["axes"] == ["theta1", "theta2"]
    assert list(stored["channels"]) == said["channels"] == ["flip_s"]

    status = stored["status_names"][stored["status"]]
    x, y = np.radians(np.meshgrid(stored["x"], stored["y"]))
    assert np.array_equal(status == "cannot_flip", 2 * np.cos(x) + np.cos(y) > 1)
    assert np.array_equal(status == "ok", np.isfinite(stored["values"]))
    assert (status == "not_by_t_max").sum() == said["not_by_t_max_pixels"] > 0

    recipe = tomllib.loads(str(stored["recipe"]))
    assert recipe == recipe_in("a.png")
    assert (recipe["span"], recipe["resolved"]["center"], recipe["resolved"]["span"]) == ("auto", "0,0", "360,180")
    assert (said["center"], said["span"]) == ([0, 0], [360, 180])


def test_an_npz_opens_again():
    run("map lyapunov --axes theta1,m2:log --size 8 --t-max 2 -o a.npz")
    run("map --from a.npz -o b.npz")
    assert Path("a.npz").read_bytes() == Path("b.npz").read_bytes()
    assert np.allclose(np.load("a.npz")["y"], 10 ** np.linspace(0.875, -0.875, 8))
    np.savez_compressed("c.npz", **np.load("a.npz"))
    run("map --from c.npz -o c.npy")
    assert np.array_equal(np.load("c.npy"), np.load("a.npz")["values"])

    np.savez("other.npz", values=[1])
    assert "holds no recipe" in refusal("map --from other.npz")
    Path("cut.npz").write_bytes(Path("a.npz").read_bytes()[:-40])
    assert "damaged" in refusal("map --from cut.npz")


def test_a_deep_zoom_has_offsets_from_its_centre():
    run("map flip --center 100,52 --span 4e-16 --size 4 --t-max 1 -o a.npz")
    assert np.array_equal(np.load("a.npz")["x_offset"], [-1.5e-16, -0.5e-16, 0.5e-16, 1.5e-16])


@pytest.mark.parametrize(("model", "channels"), [("single", 2), ("point", 4), ("spherical", 8)])
def test_a_store_holds_channels(model, channels):
    words = f"map state --model {model} --size 300x270 --t-max 0.5"
    run(f"{words} -o a.npy")
    run(f"{words} --channel omega1 -o b.png")
    run(f"{words} -o a.zarr")
    assert np.load("a.npy").shape == (270, 300, channels)
    assert np.array_equal(zarr.open("a.zarr", mode="r")[:], np.load("a.npy"))
    run("paint a.zarr --channel omega1 -o a.png")
    assert same_picture("a.png", "b.png")

    Path("a.zarr/0.1.0").unlink()
    Path("a.zarr/2.0.0").write_bytes(b"damaged")
    run("map --from a.zarr -o a.zarr -o b.npz")
    assert np.array_equal(np.load("b.npz")["values"], np.load("a.npy"))


@pytest.mark.skipif(not shutil.which("mpirun"), reason="needs Open MPI")
def test_ranks_share_channels():
    words = "map state --size 400 --t-max 0.5"
    launcher = ["mpirun", "--allow-run-as-root", "--oversubscribe", "-n", "2", PENDULA]
    subprocess.run([*launcher, *words.split(), "-o", "a.zarr"], check=True, timeout=120)
    run(f"{words} -o a.npy")
    assert np.array_equal(zarr.open("a.zarr", mode="r")[:], np.load("a.npy"))


def test_a_picture_of_a_state_is_made_again():
    run("map state --size 32 --t-max 2 --channel omega2 -o a.png")
    run("map --from a.png -o b.png")
    assert same_picture("a.png", "b.png")
    run("map --from a.png --channel theta2 -o c.png")
    assert (recipe_in("c.png")["palette"], recipe_in("c.png")["resolved"]["range"]) == ("wheel", "-180,180")
    assert len(summary("trace --from a.png --pixel 3,4")["value"]) == 4


def test_a_narrow_map_of_states_keeps_its_pixels_apart():
    run("map state --size 16 --t-max 2 --center 100,52 --span 1e-6 -o a.npy")
    assert len(np.unique(np.load("a.npy")[..., 0])) == 256
    assert "the map is flat" in run("map state --size 16 --t-max 2 --center 100,52 --span 1e-16 -o a.npy").stderr


def test_a_model_without_the_channel_drops_its_colours():
    run("map state --size 8 --t-max 1 --channel omega2 --range=-5,5 -o a.toml")
    run("map --from a.toml --model single -o b.png")
    assert [recipe_in("b.png")[key] for key in ("channel", "palette", "range")] == ["theta1", "wheel", "auto"]
